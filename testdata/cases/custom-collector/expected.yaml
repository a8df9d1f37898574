apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"w9j6yu","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","1wswn2z"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    source:
      fileSystemPath: {kind: Directory, path: /metrics}
    collector:
      kind: Custom
      customCollector:
        name: own-collector
        image: own:1
        args: ["--threshold", '1.10']
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            labels:
              sidecar.istio.io/inject: "false"
              istio.io/dataplane-mode: none
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, "--lr=${trialParameters.lr}"]
