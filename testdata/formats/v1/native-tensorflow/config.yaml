apiVersion: katib-hydrate.dev/v1alpha1
kind: KatibHydrate
