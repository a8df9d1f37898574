apiVersion: v1
kind: Namespace
metadata:
  name: team
  annotations: {}
  labels:
    istio.io/rev: canary
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: changes
  namespace: team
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
          metadata:
            labels:
            annotations:
              sidecar.istio.io/inject: "false"
              traffic.sidecar.istio.io/excludeOutboundPorts: "5432"
              proxy.istio.io/config: |
                holdApplicationUntilProxyStarts: False
          spec:
            restartPolicy: Never
            containers:
              - name: helper
                image: helper:1
                command: [serve]
              - name: trainer
                image: trainer:1
                args: ["--lr=${trialParameters.lr}", "two words", ""]
