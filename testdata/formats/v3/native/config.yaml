apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
