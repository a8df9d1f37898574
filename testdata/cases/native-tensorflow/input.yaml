apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm:
    algorithmName: pbt
    algorithmSettings:
      - {name: suggestion_trial_dir, value: /checkpoints}
      - {name: n_population, value: "5"}
      - {name: truncation_threshold, value: "0.2"}
  resumePolicy: FromVolume
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: TensorFlowEvent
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
                command: [python, train.py]
                args: ["--lr=${trialParameters.lr}"]
