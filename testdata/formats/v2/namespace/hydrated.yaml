apiVersion: v1
kind: Namespace
metadata:
  name: team # kept
  labels:
    istio-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":2,"edition":2,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1nkl4r8"]]}'
