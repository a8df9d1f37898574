---
apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["add","0/data/katib-config.yaml/runtime/metricsCollectors/0/waitAllProcesses","324swo"]]}'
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
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["set","7/metricsCollectorSpec/collector/kind","c8gl9p","File"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","1/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","136t72h"],["new","1/0:trainer/command"],["add","0/0","c7vr9r"],["add","1/1","vb78tc"],["add","1/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","i17ln7"],["add","1/3","1pbubo6"]]}'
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
                    trap 'exit 143' TERM INT
                    rm -f /katib-hydrate/succeeded
                    rm -f /out/metrics.json
                    # The collector looks for this process only once.
                    echo $$$$ >/katib-hydrate/main
                    kh_left=600
                    until [ -e /katib-hydrate/scanned.$$$$ ]; do
                      if [ "$kh_left" = 0 ]; then
                        echo 'katib-hydrate: the metrics collector has not started' >&2
                        break
                      fi
                      kh_left=$$((kh_left - 1))
                      sleep 1
                    done
                    "$@" &
                    kh_pid=$!
                    trap 'kh_term=1 kh_again=1; kill "$kh_pid"' TERM INT
                    until kh_again=; wait "$kh_pid"; kh_status=$?; [ -z "$kh_again" ]; do :; done
                    if [ "$kh_status" = 0 ] && [ -z "$kh_term" ]; then
                      : >/katib-hydrate/succeeded
                      echo completed > /out/$$$$.pid
                    fi
                    exit "$kh_status"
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
                    kh_left=600
                    until read -r kh_main 2>/dev/null </katib-hydrate/main && [ -d "/proc/$kh_main" ]; do
                      if [ -e /katib-hydrate/succeeded ] || [ "$kh_left" = 0 ]; then
                        echo 'katib-hydrate: the metrics of this trial were not reported' | tee /dev/termination-log
                        exit 1
                      fi
                      kh_left=$$((kh_left - 1))
                      sleep 1
                    done
                    [ -p /katib-hydrate/output ] || mkfifo /katib-hydrate/output
                    {
                      while read -r kh_line && printf '%s\n' "$kh_line"; do
                        case $kh_line in *'Trial Name'*) break ;; esac
                      done
                      { sleep 1; : >"/katib-hydrate/scanned.$kh_main"; } &
                      cat
                    } </katib-hydrate/output &
                    exec "$@" >/katib-hydrate/output 2>&1
                  - katib_hydrate
                  - ./file-metricscollector
                args:
                  - -t
                  - ${trialParameters.trialName}
                  - -m
                  - loss
                  - -o-type
                  - minimize
                  - -s-db
                  - katib-db-manager.kubeflow:6789
                  - -path
                  - /out/metrics.json
                  - -format
                  - JSON
                  - -w
                  - "false"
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
