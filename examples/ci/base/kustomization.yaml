resources:
  - experiment.yaml
  - namespace.yaml
