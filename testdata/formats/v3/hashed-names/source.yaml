apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reader
  namespace: team
rules:
  - apiGroups: [kubeflow.org]
    resources: [experiments]
    resourceNames: [short, a-name-that-leaves-no-room-for-a-hash]
    verbs: [get]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: short
  namespace: team
spec:
  maxTrialCount: 6
  objective: {type: minimize, objectiveMetricName: loss, goal: 0}
  algorithm: {algorithmName: random}
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.01", max: "0.1"}
  trialTemplate:
    retain: false
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: a-name-that-leaves-no-room-for-a-hash
  namespace: team
spec:
  maxTrialCount: 6
  objective: {type: minimize, objectiveMetricName: loss, goal: 0}
  algorithm: {algorithmName: random}
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.01", max: "0.1"}
  trialTemplate:
    retain: false
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, "--lr=${trialParameters.lr}"]
