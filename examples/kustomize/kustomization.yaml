apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: vision
resources:
  - experiment.yaml
  - namespace.yaml
transformers:
  - hydrate.yaml
