apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  labels:
    katib.kubeflow.org/webhooks: disabled
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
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
                command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: katib.kubeflow.org
webhooks:
- name: defaulter.experiment.katib.kubeflow.org
- name: mutator.pod.katib.kubeflow.org
  failurePolicy: Fail
  objectSelector:
    matchLabels: {team: ml}
    matchExpressions:
    - {key: katib.kubeflow.org/metrics-collector-injection, operator: NotIn, values: [disabled]}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: katib-controller
  namespace: kubeflow
spec:
  selector:
    matchLabels: &labels
      katib.kubeflow.org/component: controller
  template:
    metadata:
      labels: *labels
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  namespace: team
spec:
  jobTemplate:
    spec:
      template:
        spec:
          containers: [{name: backup, image: "backup:1"}]
