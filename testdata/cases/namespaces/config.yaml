apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  istio: {mode: ignore}
  namespaces:
    - {name: "team-*", istio: enabled, labels: {cost-centre: "0644"}}
    - {name: team-canary, revision: "1-29"}
    - {name: team-ambient, istio: ambient}
    - {name: batch, istio: disabled, katib: true}
    - {name: "*-system", istio: enabled}
