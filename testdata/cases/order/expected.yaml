---
apiVersion: kubeflow.org/v1
kind: Profile
metadata:
  name: other
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/metadata/annotations/argocd.argoproj.io~1sync-wave","1tckioi"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: team
  labels:
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    argocd.argoproj.io/sync-wave: "-4"
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"],["add","2/annotations/argocd.argoproj.io~1sync-wave","1tckioi"]]}'
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: experiments.kubeflow.org
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reader
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: istio-sidecar-injector
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: istiod
  namespace: istio-system
---
apiVersion: v1
kind: Service
metadata:
  name: data
  namespace: team
  annotations: {argocd.argoproj.io/sync-wave: "-3"}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: istio-ingressgateway
  namespace: istio-system
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: katib-db-manager
  namespace: kubeflow
  labels: {katib.kubeflow.org/component: db-manager}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    config.kubernetes.io/depends-on: /namespaces/team/Service/data,admissionregistration.k8s.io/MutatingWebhookConfiguration/istio-sidecar-injector,apps/namespaces/istio-system/Deployment/istiod,apps/namespaces/kubeflow/Deployment/katib-db-manager
    argocd.argoproj.io/sync-wave: "1"
    katib-hydrate.dev/applied: '{"version":3,"source":"1njnsn5","changes":[["add","0/metadata/annotations/argocd.argoproj.io~1sync-wave","bn8u2"],["append","1/config.kubernetes.io~1depends-on",",admissionregistration.k8s.io/MutatingWebhookConfiguration/istio-sidecar-injector,apps/namespaces/istio-system/Deployment/istiod,apps/namespaces/kubeflow/Deployment/katib-db-manager"]]}'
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
