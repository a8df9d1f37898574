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
  metricsCollectorSpec:
    collector:
      kind: File # the trainer writes JSON lines
    source:
      fileSystemPath: {kind: File, path: /out/metrics.json, format: JSON}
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
            securityContext: {runAsNonRoot: true}
            volumes:
              - {name: out, emptyDir: {}}
            containers:
              - name: trainer
                image: trainer:1
                args: ["--lr=${trialParameters.lr}"]
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
                volumeMounts:
                  - {name: out, mountPath: /out/}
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
        - kind: File # mirrored
          image: registry.example/katib/file-metrics-collector:v0.19.0
          imagePullPolicy: Always
          resources: {limits: {ephemeral-storage: -1}}
