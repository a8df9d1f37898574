apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
    config.kubernetes.io/function: |
      exec:
        path: katib-hydrate
spec:
  namespaces:
    - name: vision
      istio: enabled
