---
apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/data/katib-config.yaml/runtime/metricsCollectors/0/waitAllProcesses","324swo"]]}'
data:
  katib-config.yaml: |
    runtime:
      metricsCollectors:
        - kind: File # mirrored
          image: registry.example/katib/file-metrics-collector:v0.19.0
          imagePullPolicy: Always
          resources: {limits: {ephemeral-storage: -1}}
          waitAllProcesses: false
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"11aiyw5","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","c8gl9p","File"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","1/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","obtag6"],["new","1/0:trainer/command"],["add","0/0","c7vr9r"],["add","1/1","vb78tc"],["add","1/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","104ny9f"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push # the trainer writes JSON lines
    source:
      fileSystemPath: {kind: File, path: /out/metrics.json, format: JSON}
  trialTemplate:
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
            securityContext: {runAsNonRoot: true}
            volumes:
              - {name: out, emptyDir: {}}
              - name: katib-hydrate
                emptyDir: {}
            containers:
              - name: trainer
                image: trainer:1
                command:
                  - sh
                  - -c
                  - |
                    rm -f /katib-hydrate/kh.*
                    rm -f /out/metrics.json
                    echo $$$$ >/katib-hydrate/kh.pid
                    "$@" & trainer=$! stopped=0
                    trap 'again=1 stopped=143; kill $trainer' TERM INT
                    for sig in HUP QUIT USR1 USR2; do trap "again=1; kill -$sig $trainer" $sig; done
                    until again=; wait $trainer; code=$?; [ -z "$again" ]; do :; done
                    [ $code = 0 ] && code=$stopped; [ $code = 0 ] || exit $code
                    # Ask the collector to report, and succeed only once it has.
                    trap 'exit 143' TERM INT; cd /katib-hydrate || exit
                    : >kh.trained
                    deadline=$(($(date +%s) + 600))
                    while [ -e kh.trained ] && [ "$(date +%s)" -le $deadline ]; do sleep 0.1; done
                    [ -e kh.reported ] && exit 0
                    why=$(cat kh.error 2>/dev/null); why=${why:-no answer from the collector in 600 s}
                    echo "katib-hydrate: the metrics were not stored: $why" | tee /dev/termination-log
                    exit 1
                  - katib_hydrate
                  - python
                  - train.py
                args: ["--lr=${trialParameters.lr}"]
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
                volumeMounts:
                  - {name: out, mountPath: /out/}
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
              - name: metrics-logger-and-collector
                image: registry.example/katib/file-metrics-collector:v0.19.0
                imagePullPolicy: Always
                command:
                  - sh
                  - -c
                  - |
                    kh=/katib-hydrate/kh; trap 'exit 0' TERM
                    while sleep 0.2; do
                      [ -e $kh.reported ] && exit 0
                      [ -s $kh.pid ] || [ $((polls += 1)) -lt 3000 ] || exit 1 # The trainer has not started.
                      [ -s $kh.pid ] && [ ! -d "/proc/$(cat $kh.pid)" ] && exit 0 # It has failed.
                      [ -e $kh.trained ] || continue
                      # The collector reports once a process has completed, so it is shown a made-up one.
                      ln -sfn /proc/1 /dev/shm/4194305; echo completed >/out/4194305.pid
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
                  - -path=/out/metrics.json
                  - -format=JSON
                resources:
                  requests:
                    cpu: 50m
                    memory: 10Mi
                    ephemeral-storage: 500Mi
                  limits:
                    cpu: 500m
                    memory: 200Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                      - ALL
                  runAsUser: 65534
                volumeMounts:
                  - name: out
                    mountPath: /out/
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
            shareProcessNamespace: true
