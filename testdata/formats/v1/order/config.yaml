apiVersion: katib-hydrate.dev/v1alpha1
kind: KatibHydrate
spec:
  istio: {mode: ignore}
  webhooks: {pods: ignore}
  order: {syncWaves: true, dependsOn: true}
