apiVersion: v1
kind: Namespace
metadata:
  name: team
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
data:
  katib-config.yaml: |
    runtime:
      metricsCollectors:
        - kind: StdOut
          image: collector:1
      suggestions:
        - algorithmName: random
          image: suggestion:1
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: hashed
  namespace: team
  annotations:
    katib-hydrate.dev/set: names.hashSuffix=true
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
