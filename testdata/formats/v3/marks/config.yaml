apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  undoRecord: false
  collector:
    waitAllProcesses: false
