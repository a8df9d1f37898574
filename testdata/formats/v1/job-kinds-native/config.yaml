apiVersion: katib-hydrate.dev/v1alpha1
kind: KatibHydrate
spec:
  jobKinds:
    - group: jobs.example
      kind: Batch
      podTemplates:
        - spec.template
