namespace: ranking-prod
nameSuffix: -prod
resources:
  - ../../base
patches:
  - target: {kind: Experiment}
    patch: |
      - {op: replace, path: /spec/maxTrialCount, value: 6}
