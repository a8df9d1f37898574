# Written by `katib-hydrate lock`: the Experiments that are live, and so must not change.
# After a git conflict, run: katib-hydrate lock FILE -o FILE
apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrateLock
metadata:
  name: katib-hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
experiments:
