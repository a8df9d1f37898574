apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: dropout-reader
  namespace: vision
rules:
  - apiGroups: [kubeflow.org]
    resources: [experiments]
    resourceNames: [dropout]
    verbs: [get]
