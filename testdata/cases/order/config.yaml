apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  istio: {mode: ignore}
  webhooks: {pods: ignore}
  order: {syncWaves: true, dependsOn: true}
