apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  namespaces:
    - name: team-*
      istio: enabled
      labels:
        app.kubernetes.io/part-of: ml-platform
    - name: team-speech # tries each Istio release first
      revision: canary
      katib: true
    - name: team-ranking
      istio: ambient
    - name: batch
      istio: disabled
