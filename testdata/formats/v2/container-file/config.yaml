apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  collector:
    mode: container
    waitAllProcesses: false
    resources: {File: {limits: {memory: 200Mi}}}
  entrypoints:
    trainer: {entrypoint: [python, train.py]}
