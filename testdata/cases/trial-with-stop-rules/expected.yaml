apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/skip: "true"
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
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
kind: Trial
metadata:
  name: tune-x7k2
  namespace: team
  labels:
    katib.kubeflow.org/experiment: tune
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/spec/runSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss, additionalMetricNames: [time]}
  earlyStoppingRules:
    - {name: loss, value: "0.5", comparison: greater, startStep: 2}
  primaryContainerName: trainer
  runSpec:
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        metadata:
          labels:
            sidecar.istio.io/inject: "false"
            istio.io/dataplane-mode: ambient
        spec:
          restartPolicy: Never
          containers:
            - name: trainer
              image: trainer:1
              command:
                - python train.py --lr 0.1
