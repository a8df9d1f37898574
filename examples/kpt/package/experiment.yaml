apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: dropout
  namespace: vision
spec:
  maxTrialCount: 12
  objective:
    type: maximize
    objectiveMetricName: accuracy
  algorithm:
    algorithmName: tpe
  parameters:
    - name: dropout
      parameterType: double
      feasibleSpace:
        min: "0.1"
        max: "0.5" # more than this never converged
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: dropout
        reference: dropout
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: registry.example/vision/trainer:2.0
                command:
                  - python3
                  - train.py
                  - --dropout=${trialParameters.dropout}
