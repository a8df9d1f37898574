namespace: ranking-dev
# Katib mixes up Experiments of one name, even across namespaces.
nameSuffix: -dev
resources:
  - ../../base
