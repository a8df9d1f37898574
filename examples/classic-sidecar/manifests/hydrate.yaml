apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  istio:
    mode: wrap
  collector:
    mode: webhook
  namespaces:
    - name: vision
      istio: enabled
