apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: katib-hydrate
          image: registry.example/katib-hydrate:0.1.0 # built from this project's Dockerfile
          command: [/var/run/argocd/argocd-cmp-server]
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
          volumeMounts:
            - {name: var-files, mountPath: /var/run/argocd}
            - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
            - {name: katib-hydrate-plugin, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: plugin.yaml}
            - {name: katib-hydrate-tmp, mountPath: /tmp}
      volumes:
        - name: katib-hydrate-plugin
          configMap:
            name: katib-hydrate-plugin
        - name: katib-hydrate-tmp
          emptyDir: {}
