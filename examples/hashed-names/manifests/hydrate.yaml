apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  names:
    hashSuffix: true
  undoRecord: false # nobody edits this output
