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
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.conditions.#(type=="Complete")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    configMap: {configMapName: templates, configMapNamespace: kubeflow, templatePath: job.yaml}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: prod-templates
  namespace: kubeflow
data:
  notes.txt: left alone
  job.yaml: |-
    # Shared by all teams.

    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          volumes:
            - {name: keys, secret: {secretName: keys, defaultMode: 0400}}
          containers:
            - name: trainer
              image: trainer:1
              command:
                - python
                - train.py
                - --note="${trialParameters.lr}" # quoted for Katib
