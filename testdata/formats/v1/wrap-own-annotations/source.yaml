apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  earlyStopping: {algorithmName: medianstop}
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
            annotations:
              sidecar.istio.io/inject: "false"
              status.sidecar.istio.io/port: "15099"
              traffic.sidecar.istio.io/excludeOutboundPorts: "5432"
              proxy.istio.io/config: |
                concurrency: 2 # enough for one trainer
          spec:
            restartPolicy: OnFailure
            containers:
              - name: trainer
                image: trainer:1
                command: [/bin/bash, -ec]
                args:
                  - |
                    cd /work # where the data is
                    exec python train.py --lr ${trialParameters.lr}
