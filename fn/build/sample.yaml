# What the build renders once, so that V8 compiles the code that a usual run needs.
apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
spec:
  namespaces:
    - name: team
      istio: enabled
---
apiVersion: v1
kind: Namespace
metadata:
  name: team
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: sample
  namespace: team
spec:
  maxTrialCount: 9
  objective: { type: minimize, objectiveMetricName: loss }
  algorithm: { algorithmName: random }
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: { min: '0.1', max: '0.2' }
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - { name: lr, reference: lr }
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
                  - train # with a comment
                  - --lr=${trialParameters.lr}
