apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1mgxiw","changes":[["new","0/spec/trialTemplate/trialSpec/spec/pipelineSpec/tasks/0:prepare/taskSpec/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","2/labels"],["add","0/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","5/1:train/taskSpec/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","10/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","usrvms"],["add","1/customCollector","18clzqv"],["new","2/source"],["new","0/fileSystemPath"],["add","0/kind","h6hxpv"],["add","1/path","nrsdee"],["new","4/trialTemplate/trialSpec/spec/pipelineSpec/tasks/1:train/taskSpec/steps/0:fit/command"],["add","0/0","1dzgeqv"],["add","1/1","1u4dmrj"],["add","1/2","sdpdfd"],["new","2/args"],["move","0/0","2/script"],["new","2/env"],["add","0/0:KATIB_HYDRATE_LABEL_0","1g6x9im"],["add","2/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","zas2hy"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Custom
      customCollector:
        name: metrics-logger-and-collector
        image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
        command:
          - sh
          - -c
          - |
            # katib-hydrate collector: once training has ended, runs Katib's collector,
            # which follows this script, until the metrics are stored.
            handover=/var/log/katib/.handover
            trap 'show_output; exit 0' TERM

            # show_output prints the trainer's new output here, where Katib's UI and SDKs look for it.
            show_output() {
              [ -r /var/log/katib/metrics.log ] || return
              [ -e "$handover.shown" ] || { true >"$handover.shown"; exec 3</var/log/katib/metrics.log; }
              cat <&3
            }
            rm -f "$handover.shown"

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
              show_output
              [ -e "$handover.reported" ] && exit 0
              is_running 'katib-hydrate wrapper' || exit 0
              [ -e "$handover.trained" ] || continue
              [ ! -r /var/log/katib/metrics.log ] || grep -qsFf "$handover.last" /var/log/katib/metrics.log || continue
              show_output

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
          - -path=/var/log/katib/metrics.log
          - -format=TEXT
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
            memory: 100Mi
            ephemeral-storage: 5Gi
        volumeMounts:
          - name: metrics-volume
            mountPath: /dev/shm
    source:
      fileSystemPath:
        kind: File
        path: /var/log/katib/metrics.log
  trialTemplate:
    trialParameters:
      - {name: lr, reference: lr}
    primaryContainerName: step-fit
    primaryPodLabels:
      tekton.dev/pipelineTask: train
    successCondition: status.conditions.#(type=="Succeeded")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Succeeded")#|#(status=="False")#
    trialSpec:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      spec:
        pipelineSpec:
          tasks:
            - name: prepare
              taskSpec:
                steps:
                  - name: fetch
                    image: fetch:1
                    command: [fetch]
                metadata:
                  annotations:
                    sidecar.istio.io/nativeSidecar: "true"
                  labels:
                    katib.kubeflow.org/webhooks: disabled
                    katib.kubeflow.org/metrics-collector-injection: disabled
            - name: train
              runAfter: [prepare]
              taskSpec:
                steps:
                  - name: fit
                    image: trainer:1
                    command:
                      - sh
                      - -c
                      - |
                        # katib-hydrate wrapper: runs the command that follows this script,
                        # and succeeds only once the collector has stored its metrics.
                        handover=/var/log/katib/.handover
                        trap 'exit 143' TERM INT

                        # Only a pod with the primaryPodLabels has a collector to wait for.
                        if [ "$KATIB_HYDRATE_LABEL_0" != train ]; then
                          exec "$@"
                        fi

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
                        true >/var/log/katib/metrics.log
                        rm -f "$handover".*

                        # Fail at once if some of the output cannot reach its file.
                        lost_output() { not_stored 'some output was lost: its file was removed, or its volume is full'; }
                        check_output() {
                          [ /var/log/katib/metrics.log -ef "/proc/$output_copier/fd/1" ] || lost_output
                        }
                        trap lost_output PIPE
                        read -r wrapper_pid _ </proc/self/stat

                        # Copy the output to the metrics file and this log, through a pipe that reopening cannot truncate.
                        { mkfifo "$handover.output" "$handover.output-copy" && true >/var/log/katib/metrics.log; } || cannot_write
                        { (trap '' HUP INT QUIT TERM USR1 USR2; exec cat <"$handover.output-copy") & } >>/var/log/katib/metrics.log
                        output_copier=$!
                        (trap '' HUP INT QUIT TERM USR1 USR2; tee "$handover.output-copy" <"$handover.output"; kill -PIPE "$wrapper_pid" 2>/dev/null) &
                        exec 3>"$handover.output"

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
                                exec $(command -v setsid) "$@" >&3 2>&3 3>&-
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
                        check_output
                        if [ "$code" != 0 ]; then
                          sleep 1 # Lets its last words reach the log.
                          true >"$handover.failed"
                          exit "$code"
                        fi

                        # Ask the collector to report, and succeed only once it has.
                        trap 'exit 143' TERM INT
                        last_line="katib-hydrate: training has ended ($(cat /proc/sys/kernel/random/uuid))"
                        echo "$last_line" >"$handover.last" || cannot_write
                        (printf '\n%s\n' "$last_line" >&3)
                        echo completed >/var/log/katib/4194305.pid || cannot_write
                        true >"$handover.trained" || cannot_write
                        deadline=$(($(date +%s) + 600))
                        while [ -e "$handover.trained" ] && [ "$(date +%s)" -le "$deadline" ]; do
                          check_output
                          kill -0 "$collector_lookout" 2>/dev/null || is_running 'katib-hydrate collector' ||
                            [ ! -e "$handover.trained" ] || not_stored 'the collector has died'
                          sleep 0.1
                        done
                        [ -e "$handover.reported" ] && exit 0
                        why=$(cat "$handover.error" 2>/dev/null)
                        [ -n "$why" ] || why="no answer from the collector in 600 s"
                        not_stored "$why"
                      - katib_hydrate
                      - /bin/sh
                      - -e
                      - -c
                    args:
                      - |
                        cd /work
                        python train.py --lr=${trialParameters.lr}
                    env:
                      - name: KATIB_HYDRATE_LABEL_0
                        valueFrom:
                          fieldRef:
                            fieldPath: metadata.labels['tekton.dev/pipelineTask']
                metadata:
                  annotations:
                    sidecar.istio.io/nativeSidecar: "true"
                    traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
