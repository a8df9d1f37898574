apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  names:
    hashSuffix: true
  webhooks:
    trialPods: skip
