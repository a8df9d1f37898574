# A plain folder, an overlay and a chart. The plugin takes each because it has a hydrate.yaml.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: vision
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/katib-hydrate.git
    path: examples/argocd/app
  destination:
    server: https://kubernetes.default.svc
    namespace: vision
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ranking
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/katib-hydrate.git
    path: examples/ci/overlays/prod
  destination:
    server: https://kubernetes.default.svc
    namespace: ranking-prod
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: speech
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/katib-hydrate.git
    path: examples/helm/chart
    plugin:
      env:
        - {name: VALUES, value: values-prod.yaml}
  destination:
    server: https://kubernetes.default.svc
    namespace: speech
