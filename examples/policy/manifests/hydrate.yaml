apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  admissionPolicy: v1
  namespaces:
    - name: research
      istio: enabled
