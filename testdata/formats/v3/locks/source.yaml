apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: plain
  namespace: team
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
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
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --lr=${trialParameters.lr}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: hashed
  namespace: team
  annotations:
    katib-hydrate.dev/set: |-
      names.hashSuffix=true
      webhooks.trialPods=skip
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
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
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --lr=${trialParameters.lr}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: marked
  namespace: team
  annotations:
    katib-hydrate.dev/set: undoRecord=false
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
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
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --lr=${trialParameters.lr}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: copied
  namespace: team
  annotations:
    katib-hydrate.dev/set: collector.mode=container
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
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
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --lr=${trialParameters.lr}
                env:
                  - name: RUN
                    value: first-run
                volumeMounts:
                  - name: out
                    mountPath: /out
                    subPathExpr: $(RUN)
            volumes:
              - name: out
                emptyDir: {}
  metricsCollectorSpec:
    collector:
      kind: File
    source:
      fileSystemPath:
        kind: File
        path: /out/metrics.log
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: moved
  namespace: team
  annotations:
    katib-hydrate.dev/set: |-
      istio.mode=wrap
      istio.overrideOptOut=true
      collector.mode=webhook
      arguments=exact
      sidecars.promote=helper
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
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
          metadata:
            annotations:
              sidecar.istio.io/inject: 'false'
              proxy.istio.io/config: '{"concurrency":  2}'
              traffic.sidecar.istio.io/excludeOutboundPorts: '8080'
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --name=two words
                  - --lr=${trialParameters.lr}
              - name: helper
                image: helper:1
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: adopted
  namespace: team
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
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
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --lr=${trialParameters.lr}
