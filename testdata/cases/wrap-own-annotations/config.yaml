apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  istio: {mode: wrap, overrideOptOut: true, waitTimeoutSeconds: 30, onTimeout: continue}
