apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  istio: {mode: ignore}
  webhooks:
    experiments: optOut
    failurePolicy: Ignore
    exempt: [{kind: CronJob, name: backup}]
