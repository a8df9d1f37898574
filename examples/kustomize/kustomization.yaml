apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: vision
resources:
  - experiment.yaml
  - namespace.yaml
  # Keeps live Experiments as they are. Update it before each commit, with:
  # kustomize build --enable-alpha-plugins --enable-exec . | katib-hydrate lock -o lock.yaml
  - lock.yaml
transformers:
  - hydrate.yaml
