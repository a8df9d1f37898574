apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrate
spec:
  sidecars:
    promote: [shipper]
    add:
      - {name: sql-proxy, image: "sql-proxy:2", args: ["on", "1e-3"]}
