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
    katib-hydrate.dev/applied: '{"version":3,"source":"11aiyw5","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","usrvms","File"],["add","1/customCollector","29pv4q"],["set","2/source/fileSystemPath/kind","rvmji","File"],["set","1/path","1mcy863","/out/metrics.json"],["new","4/trialTemplate/trialSpec/spec/template/spec/containers/0:trainer/command"],["add","0/0","c7vr9r"],["add","1/1","vb78tc"],["add","1/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","19x22s8"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Custom # the trainer writes JSON lines
      customCollector:
        name: metrics-logger-and-collector
        image: registry.example/katib/file-metrics-collector:v0.19.0
        imagePullPolicy: Always
        command:
          - sh
          - -c
          - |
            # katib-hydrate collector: once training has ended, runs Katib's collector,
            # which follows this script, until the metrics are stored.
            handover=/katib-hydrate/.handover
            trap 'exit 0' TERM

            # Whether the trainer's container is among the pod's processes.
            trainer_runs() {
              [ -e "$trainer" ] || trainer=$(grep -ls 'katib-hydrate wrappe[r]' /proc/[0-9]*/cmdline | head -n 1)
              [ -n "$trainer" ]
            }

            # Wait for it to start.
            polls=0
            until trainer_runs || [ -e "$handover.trained" ] || [ -e "$handover.failed" ]; do
              sleep 0.2
              polls=$((polls + 1))
              if [ "$polls" = 3000 ]; then
                echo 'katib-hydrate: the trainer has not started in 10 minutes' | tee -a /dev/termination-log
                exit 1
              fi
            done

            # Wait to be asked for the report.
            while sleep 0.2; do
              [ -e "$handover.reported" ] && exit 0
              trainer_runs || exit 0
              [ -e "$handover.trained" ] || continue

              # Katib's collector reports once a process has completed, so show it a made-up one.
              ln -sfn /proc/1 /dev/shm/4194305
              if HOST_PROC=/dev/shm "$@" -w=false 2>"$handover.log"; then
                mv "$handover.trained" "$handover.reported"
                continue
              fi

              # Say what went wrong, and try again unless that cannot heal.
              grep -sv -m 1 '^[IW][0-9]' "$handover.log" | tee "$handover.error"
              if grep -qE 'Failed to collect logs|larger than max|^flag |: not found$' "$handover.error"; then
                rm "$handover.trained"
              else
                sleep 2
              fi
            done
          - katib_hydrate
          - ./file-metricscollector
        args:
          - -t=$(KATIB_TRIAL_NAME)
          - -m=loss
          - -s-db=katib-db-manager.kubeflow:6789
          - -path=/out/metrics.json
          - -format=JSON
        env:
          - name: KATIB_TRIAL_NAME
            valueFrom:
              fieldRef:
                fieldPath: metadata.labels['katib.kubeflow.org/trial']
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
          - name: metrics-volume
            mountPath: /dev/shm
    source:
      fileSystemPath: {kind: Directory, path: /katib-hydrate, format: JSON}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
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
            containers:
              - name: trainer
                image: trainer:1
                command:
                  - sh
                  - -c
                  - |
                    # katib-hydrate wrapper: runs the command that follows this script,
                    # and succeeds only once the collector has stored its metrics.
                    handover=/katib-hydrate/.handover

                    # Run the command, and pass signals on to it.
                    "$@" &
                    trainer=$!
                    stopped=
                    trap 'waiting=1 stopped=1; kill $trainer' TERM INT
                    for signal in HUP QUIT USR1 USR2; do
                      trap "waiting=1; kill -$signal $trainer" $signal
                    done
                    waiting=1
                    while [ -n "$waiting" ]; do # A signal ends the wait early.
                      waiting=
                      wait "$trainer"
                      code=$?
                    done

                    # A command that failed, or was told to stop, has nothing to report.
                    [ "$code" = 0 ] && [ -n "$stopped" ] && code=143
                    if [ "$code" != 0 ]; then
                      echo >"$handover.failed"
                      exit "$code"
                    fi

                    # Ask the collector to report, and succeed only once it has.
                    trap 'exit 143' TERM INT
                    echo completed >/out/4194305.pid
                    echo >"$handover.trained"
                    deadline=$(($(date +%s) + 600))
                    while [ -e "$handover.trained" ] && [ "$(date +%s)" -le "$deadline" ]; do
                      sleep 0.1
                    done
                    [ -e "$handover.reported" ] && exit 0

                    # No report was made: say why, and fail.
                    why=$(cat "$handover.error" 2>/dev/null)
                    [ -n "$why" ] || why='no answer from the collector in 600 s'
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
