# Not a cluster object: the sidecar reads it from /home/argocd/cmp-server/config/plugin.yaml.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: katib-hydrate
spec:
  discover:
    fileName: ./hydrate.yaml
  generate:
    command: [sh, -euc]
    args:
      - |
        set -- ${ARGOCD_APP_NAMESPACE:+"--namespace=$ARGOCD_APP_NAMESPACE"}
        if [ -f lock.yaml ]; then set -- "$@" --context=lock.yaml; fi
        # kustomize and Helm leave a saved katib-config out of what they print.
        if grep -qs local-config katib-config.yaml; then set -- "$@" --context=katib-config.yaml; fi
        if [ -f keep.yaml ]; then
          echo 'keep.yaml may lack live Experiments. Replace it with a lock: see the changelog of 0.3.0.' >&2
          exit 1
        fi
        if [ -f kustomization.yaml ] || [ -f kustomization.yml ] || [ -f Kustomization ]; then
          built=$(kustomize build .)
        elif [ -f Chart.yaml ]; then
          # Whoever writes an Application must not reach other files of the sidecar, or URLs.
          case ${ARGOCD_ENV_VALUES:-} in
            /* | *,/* | *..* | *[!A-Za-z0-9._/,-]*)
              echo 'VALUES must be files inside the chart, with commas between them' >&2
              exit 1
              ;;
          esac
          dependencies=$(helm dependency list --max-col-width=2000)
          if printf '%s\n' "$dependencies" | grep -q missing; then
            # With a Chart.lock, Helm fetches only from repositories that it has been told of.
            repositories=$(mktemp -d)
            trap 'rm -rf "$repositories"' EXIT
            export HELM_REPOSITORY_CONFIG="$repositories/list.yaml" HELM_REPOSITORY_CACHE="$repositories"
            printf '%s\n' "$dependencies" | grep -Eo 'https?://[^[:space:]]+' | sort -u | cat -n |
              while read -r number url; do helm repo add "repository-$number" "$url" >&2; done
            helm dependency build >&2
          fi
          built=$(helm template --include-crds --namespace="$ARGOCD_APP_NAMESPACE" \
            --kube-version="$KUBE_VERSION" --api-versions="$KUBE_API_VERSIONS" \
            --values="${ARGOCD_ENV_VALUES:-}" -- "${ARGOCD_ENV_RELEASE:-${ARGOCD_APP_NAME#*_}}" .)
        else
          exec katib-hydrate render "$@" .
        fi
        # Only a build that succeeded gets here. In a pipe, one that failed could pass for an empty one.
        printf '%s\n' "$built" | katib-hydrate render "$@" --allow-empty hydrate.yaml -
