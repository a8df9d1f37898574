apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: dropout
  namespace: vision
  annotations:
    argocd.argoproj.io/sync-options: Prune=false
    argocd.argoproj.io/compare-options: IgnoreExtraneous # an old sweep leaves the Application in sync
    client.lifecycle.config.k8s.io/deletion: detach # kpt live and Config Sync
    kustomize.toolkit.fluxcd.io/prune: disabled
    helm.sh/resource-policy: keep
spec:
  maxTrialCount: 12
  objective:
    type: maximize
    objectiveMetricName: accuracy
  algorithm:
    algorithmName: tpe
  parameters:
    - name: dropout
      parameterType: double
      feasibleSpace:
        min: "0.1"
        max: "0.5" # more than this never converged
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: dropout
        reference: dropout
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
                  - echo # stands in for your training
                  - accuracy=${trialParameters.dropout}
