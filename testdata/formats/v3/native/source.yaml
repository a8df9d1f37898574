apiVersion: v1
kind: Namespace
metadata:
  name: research
---
# An ordinary Katib Experiment. As it stands, its trials never end in an Istio mesh.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: learning-rate
  namespace: research
spec:
  maxTrialCount: 12
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.001", max: "0.1"}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: registry.example/research/trainer:1.4
                command:
                  - python3
                  - train.py # prints loss=VALUE
                  - --lr=${trialParameters.lr}
