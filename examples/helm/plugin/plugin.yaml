# Helm 4 takes a post-renderer only as a plugin. Helm 3 runs post-render itself.
apiVersion: v1
type: postrenderer/v1
name: katib-hydrate
version: 0.4.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: ${HELM_PLUGIN_DIR}/post-render
