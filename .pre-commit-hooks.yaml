- id: katib-hydrate
  name: katib-hydrate check
  description: Finds Katib Experiments that would be refused, or would hang in an Istio mesh
  language: node
  entry: katib-hydrate check
  # An Experiment is judged with its Namespace, templates and config, so changed files are not enough.
  # Where several folders have a config of their own, each is checked by itself.
  pass_filenames: false
  args: [.]
  files: \.(ya?ml|json)$
