apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: margin
spec:
  maxTrialCount: 3
  objective: {type: maximize, objectiveMetricName: recall}
  algorithm: {algorithmName: random}
  parameters:
    - name: margin
      parameterType: double
      feasibleSpace: {min: "0.1", max: "0.9"}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: margin, reference: margin}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
                  - echo # stands in for your training
                  - recall=${trialParameters.margin}
