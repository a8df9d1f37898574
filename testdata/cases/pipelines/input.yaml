apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    trialParameters:
      - {name: lr, reference: lr}
    primaryContainerName: step-fit
    primaryPodLabels:
      tekton.dev/pipelineTask: train
    successCondition: status.conditions.#(type=="Succeeded")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Succeeded")#|#(status=="False")#
    trialSpec:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      spec:
        pipelineSpec:
          tasks:
            - name: prepare
              taskSpec:
                steps:
                  - name: fetch
                    image: fetch:1
                    command: [fetch]
            - name: train
              runAfter: [prepare]
              taskSpec:
                steps:
                  - name: fit
                    image: trainer:1
                    script: |
                      cd /work
                      python train.py --lr=${trialParameters.lr}
