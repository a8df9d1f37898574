apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  istio:
    mode: wrap
    overrideOptOut: true
  collector:
    mode: webhook
  arguments: exact
  entrypoints:
    trainer:
      entrypoint:
        - python
        - train.py
  sidecars:
    promote:
      - helper
  namespaces:
    - name: team
      istio: enabled
  findings:
    suppress:
      - collector-waits-forever
