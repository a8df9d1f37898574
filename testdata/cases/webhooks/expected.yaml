---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: katib-controller
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/spec/template/metadata/labels/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"]]}'
spec:
  selector:
    matchLabels: &labels
      katib.kubeflow.org/component: controller
  template:
    metadata:
      labels:
        katib.kubeflow.org/component: controller
        katib.kubeflow.org/webhooks: disabled
        katib.kubeflow.org/metrics-collector-injection: disabled
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/spec/jobTemplate/spec/template/metadata"],["new","0/labels"],["add","0/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"]]}'
spec:
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            katib.kubeflow.org/webhooks: disabled
            katib.kubeflow.org/metrics-collector-injection: disabled
        spec:
          containers: [{name: backup, image: "backup:1"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: katib.kubeflow.org
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/webhooks/0:defaulter.experiment.katib.kubeflow.org/objectSelector"],["new","0/matchExpressions"],["add","0/0","cy1wqt"],["add","4/1:mutator.pod.katib.kubeflow.org/objectSelector/matchExpressions/1","cy1wqt"],["set","3/failurePolicy","1pbwrub","Fail"]]}'
webhooks:
- name: defaulter.experiment.katib.kubeflow.org
  objectSelector:
    matchExpressions:
    - key: katib.kubeflow.org/webhooks
      operator: NotIn
      values:
      - disabled
- name: mutator.pod.katib.kubeflow.org
  failurePolicy: Ignore
  objectSelector:
    matchLabels: {team: ml}
    matchExpressions:
    - {key: katib.kubeflow.org/metrics-collector-injection, operator: NotIn, values: [disabled]}
    - key: katib.kubeflow.org/webhooks
      operator: NotIn
      values:
      - disabled
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  labels:
    katib.kubeflow.org/webhooks: disabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1njnsn5","changes":[["add","0/spec/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1experiment","uw7mo3"],["add","1/katib.kubeflow.org~1trial","6sc472"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_TRIAL_NAME","1msh57o"],["add","9/parallelTrialCount","ezvv42"],["add","1/resumePolicy","2d9mk1"],["add","1/trialTemplate/successCondition","1gc4wxc"],["add","1/failureCondition","u7vwia"],["add","2/parameters/0:lr/feasibleSpace/distribution","1ezyu6b"],["new","4/objective/metricStrategies"],["add","0/0:loss","1wtqgtm"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss, metricStrategies: [{name: loss, value: min}]}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1", distribution: uniform}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            labels:
              katib.kubeflow.org/webhooks: disabled
              katib.kubeflow.org/experiment: tune
              katib.kubeflow.org/trial: ${trialParameters.trialName}
              katib.kubeflow.org/metrics-collector-injection: disabled
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, "--lr=${trialParameters.lr}"]
                env:
                  - name: KATIB_TRIAL_NAME
                    valueFrom:
                      fieldRef:
                        fieldPath: metadata.labels['katib.kubeflow.org/trial']
    successCondition: status.conditions.#(type=="Complete")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
  parallelTrialCount: 3
  resumePolicy: Never
