apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
metadata:
  name: hydrate
spec:
  istio:
    workerBypass: [10.244.0.0/16]
