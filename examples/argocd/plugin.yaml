# Not a cluster object: the sidecar reads it from /home/argocd/cmp-server/config/plugin.yaml.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: katib-hydrate
spec:
  discover:
    fileName: ./hydrate.yaml
  generate:
    command: [katib-hydrate, render, .]
