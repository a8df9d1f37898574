apiVersion: v1
kind: Namespace
metadata:
  name: team
  labels:
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"undo":false}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"undo":false}'
data:
  katib-config.yaml: |
    runtime:
      metricsCollectors:
        - kind: StdOut
          image: collector:1
          waitAllProcesses: false
      suggestions:
        - algorithmName: random
          image: suggestion:1
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: hashed-1lze2ip
  namespace: team
  annotations:
    katib-hydrate.dev/set: names.hashSuffix=true
    katib-hydrate.dev/applied: '{"version":3,"undo":false,"source":"1lze2ip"}'
spec:
  maxTrialCount: 6
  objective: {type: minimize, objectiveMetricName: loss, goal: 0}
  algorithm: {algorithmName: random}
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.01", max: "0.1"}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    retain: false
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
          spec:
            restartPolicy: Never
            initContainers:
              - name: metrics-logger-and-collector
                image: collector:1
                restartPolicy: Always
                command:
                  - sh
                  - -c
                  - |
                    kh=/var/log/katib/kh; trap 'exit 0' TERM
                    while sleep 0.2; do
                      [ -e $kh.trained ] && grep -qs '^katib-hydrate: ' /var/log/katib/metrics.log || continue
                      # The collector reports once a process has completed, so it is shown a made-up one.
                      ln -sfn /proc/1 /dev/shm/4194305; echo completed >/var/log/katib/4194305.pid
                      HOST_PROC=/dev/shm "$@" -w=false 2>$kh.log && mv $kh.trained $kh.reported && continue
                      grep -v -m 1 '^[IW][0-9]' $kh.log | tee $kh.error
                      # Only an unreachable database is worth another try.
                      if grep -qviE 'unavailable|deadline|connect|dial' $kh.error; then rm $kh.trained; else sleep 2; fi
                    done
                  - katib_hydrate
                  - ./file-metricscollector
                args:
                  - -t=${trialParameters.trialName}
                  - -m=loss
                  - -s-db=katib-db-manager.kubeflow:6789
                  - -path=/var/log/katib/metrics.log
                  - -format=TEXT
                resources:
                  requests:
                    cpu: 50m
                    memory: 10Mi
                    ephemeral-storage: 500Mi
                  limits:
                    cpu: 500m
                    memory: 100Mi
                    ephemeral-storage: 5Gi
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "rm -f /var/log/katib/metrics.log /var/log/katib/kh.*; mkfifo /var/log/katib/kh.pipe || exit\ntee -a /var/log/katib/metrics.log </var/log/katib/kh.pipe & exec 3>/var/log/katib/kh.pipe\n\"$@\" >&3 2>&3 3>&- & trainer=$! stopped=0\ntrap 'again=1 stopped=143; kill $trainer' TERM INT\nfor sig in HUP QUIT USR1 USR2; do trap \"again=1; kill -$sig $trainer\" $sig; done\nuntil again=; wait $trainer; code=$?; [ -z \"$again\" ]; do :; done\n[ $code = 0 ] && code=$stopped; [ $code = 0 ] || { sleep 1; exit $code; } # Lets tee catch up.\n# Ask the collector to report, and succeed only once it has.\ntrap 'exit 143' TERM INT; cd /var/log/katib || exit\nprintf '\\nkatib-hydrate: training has ended\\n' >&3; : >kh.trained\ndeadline=$(($(date +%s) + 600))\nwhile [ -e kh.trained ] && [ \"$(date +%s)\" -le $deadline ]; do sleep 0.1; done\n[ -e kh.reported ] && exit 0\nwhy=$(cat kh.error 2>/dev/null); why=${why:-no answer from the collector in 600 s}\necho \"katib-hydrate: the metrics were not stored: $why\" | tee /dev/termination-log\nexit 1\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            volumes:
              - name: metrics-volume
                emptyDir: {}
