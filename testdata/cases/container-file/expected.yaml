---
apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
  annotations:
    config.katib-hydrate.dev/stops-waiting-for: collector.waitAllProcesses
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/metadata/annotations/config.katib-hydrate.dev~1stops-waiting-for","1mb9x0f"],["add","3/data/katib-config.yaml/runtime/metricsCollectors/0/waitAllProcesses","324swo"]]}'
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
    katib-hydrate.dev/applied: '{"version":3,"source":"11aiyw5","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","usrvms","File"],["add","1/customCollector","zwp46c"],["set","2/source/fileSystemPath/kind","rvmji","File"],["set","1/path","1mcy863","/out/metrics.json"],["new","4/trialTemplate/trialSpec/spec/template/spec/containers/0:trainer/command"],["add","0/0","c7vr9r"],["add","1/1","vb78tc"],["add","1/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","uifthb"],["add","1/3","1pbubo6"]]}'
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

            # is_running WORDS says whether a process of the pod has those in the first line of its command.
            is_running() {
              [ -e "$found_at" ] && return
              for found_at in /proc/[0-9]*/cmdline; do
                read -r first_line <"$found_at"
                case $first_line in *"$1"*) return 0 ;; esac
              done 2>/dev/null
              found_at=
              return 1
            }

            # Wait for the trainer to start.
            polls=0
            until is_running 'katib-hydrate wrapper' || [ -e "$handover.trained" ] || [ -e "$handover.failed" ] || [ -e "$handover.reported" ]; do
              sleep 0.2
              polls=$((polls + 1))
              if [ "$polls" = 18000 ]; then
                echo 'katib-hydrate: the trainer has not started in an hour'
                true >"$handover.late"
                exit 1
              fi
            done

            # Wait to be asked for the report.
            while sleep 0.2; do
              [ -e "$handover.reported" ] && exit 0
              is_running 'katib-hydrate wrapper' || exit 0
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
          - -f=([\w|-]+)\s*=\s*([+-]?(?:\d*\.)?\d+(?:[Ee][+-]?\d+)?)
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
                    trap 'exit 143' TERM INT

                    # not_stored WHY fails the trial, and gives the cause in the log and the termination message.
                    not_stored() {
                      printf 'katib-hydrate: the metrics were not stored: %s\n' "$1" | tee /dev/termination-log
                      true >"$handover.failed"
                      exit $((code == 0 ? 74 : code))
                    }
                    cannot_write() { not_stored "cannot write $handover.*; its volume may be full"; }

                    # Do not train if the collector has given up on this container.
                    [ -e "$handover.late" ] && not_stored 'the collector left before the trainer started'

                    # After a restart, train again unless the metrics are already stored.
                    [ -e "$handover.reported" ] && exit 0
                    rm -f "$handover".*

                    # is_running WORDS says whether a process of the pod has those in the first line of its command.
                    is_running() {
                      [ -e "$found_at" ] && return
                      for found_at in /proc/[0-9]*/cmdline; do
                        read -r first_line <"$found_at"
                        case $first_line in *"$1"*) return 0 ;; esac
                      done 2>/dev/null
                      found_at=
                      return 1
                    }

                    # Nothing restarts the collector. This ends once it has been seen, and from then on its absence is final.
                    until is_running 'katib-hydrate collector'; do sleep 0.2; done >/dev/null 2>&1 &
                    collector_lookout=$!

                    # Open a pipe for the command's pid and exit code.
                    pipe_keeper=$(: | { exec 5<&0; sleep 60 >/dev/null 2>&1 & echo $!; })
                    exec 5<"/proc/$pipe_keeper/fd/5"
                    exec 6>"/proc/$pipe_keeper/fd/5"
                    kill -KILL "$pipe_keeper"

                    # A shell has whatever it starts with & ignore INT and QUIT. So the command is started in the
                    # foreground, by a subshell that is then killed, which leaves this one free for signals.
                    {
                      (
                        read -r starter_pid _ </proc/self/stat
                        (
                          kill -KILL "$starter_pid"
                          trap : HUP INT QUIT TERM USR1 USR2
                          (
                            read -r command_pid _ </proc/self/stat
                            echo "$command_pid" >&6
                            exec 2>&7 5<&- 6>&- 7>&-
                            exec $(command -v setsid) "$@"
                          )
                          echo $? >&6
                        )
                        exit # Never reached. It keeps the shell from running both subshells as one.
                      )
                      exec 6>&-
                    } 7>&2 2>/dev/null
                    read -r trainer <&5

                    # Pass signals on to it, and wait for its end.
                    (trap '' HUP INT QUIT TERM USR1 USR2; read -r code <&5 || code=137; exit "$code") &
                    reader=$! waiting=1 told=
                    for signal in TERM INT; do trap "waiting=1 told=1; kill -$signal $trainer 2>/dev/null" $signal; done
                    for signal in HUP QUIT USR1 USR2; do trap "waiting=1; kill -$signal $trainer 2>/dev/null" $signal; done
                    while [ -n "$waiting" ]; do # A signal ends the wait early.
                      waiting=
                      wait "$reader"
                      code=$?
                    done

                    # A command that failed, or was told to stop, has nothing to report.
                    [ "$code" = 0 ] && [ -n "$told" ] && code=143
                    if [ "$code" != 0 ]; then
                      true >"$handover.failed"
                      exit "$code"
                    fi

                    # Ask the collector to report, and succeed only once it has.
                    trap 'exit 143' TERM INT
                    echo completed >/out/4194305.pid || cannot_write
                    true >"$handover.trained" || cannot_write
                    deadline=$(($(date +%s) + 600))
                    while [ -e "$handover.trained" ] && [ "$(date +%s)" -le "$deadline" ]; do
                      kill -0 "$collector_lookout" 2>/dev/null || is_running 'katib-hydrate collector' ||
                        [ ! -e "$handover.trained" ] || not_stored 'the collector has died'
                      sleep 0.1
                    done
                    [ -e "$handover.reported" ] && exit 0
                    why=$(cat "$handover.error" 2>/dev/null)
                    [ -n "$why" ] || why="no answer from the collector in 600 s"
                    not_stored "$why"
                  - katib_hydrate
                  - python
                  - train.py
                args: ["--lr=${trialParameters.lr}"]
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
                volumeMounts:
                  - {name: out, mountPath: /out/}
