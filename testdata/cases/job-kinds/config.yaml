apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  jobKinds:
    - {group: jobs.example, kind: Batch, podTemplates: ["spec.stages[].template"]}
