apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: experiment-reader
rules:
  - apiGroups: [kubeflow.org]
    resources: [experiments, trials]
    verbs: [get, list, watch]
