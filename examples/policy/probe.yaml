# A pod as Katib's webhook leaves it, for a server dry run that shows whether the policy is active.
apiVersion: v1
kind: Pod
metadata:
  name: probe
  labels:
    katib.kubeflow.org/trial: probe
    sidecar.istio.io/inject: "false"
spec:
  restartPolicy: Never
  securityContext:
    runAsNonRoot: true
    seccompProfile: { type: RuntimeDefault }
  containers:
    - name: trainer
      image: trainer
      command: [sh, -c]
      args: ["train && echo completed > /var/log/katib/probe.pid"]
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL] }
      volumeMounts:
        - { name: metrics-volume, mountPath: /var/log/katib }
    - name: metrics-logger-and-collector
      image: file-metrics-collector
      args: [-t, probe, -path, /var/log/katib/metrics.log]
      volumeMounts:
        - { name: metrics-volume, mountPath: /var/log/katib }
  volumes:
    - { name: metrics-volume, emptyDir: {} }
