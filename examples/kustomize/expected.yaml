apiVersion: v1
kind: Namespace
metadata:
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
  labels:
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  name: vision
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1ic0abp","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","5/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","1czax4x"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1k2pxbs"],["add","1/3","1pbubo6"]]}'
  name: dropout
  namespace: vision
spec:
  algorithm:
    algorithmName: tpe
  maxTrialCount: 12
  metricsCollectorSpec:
    collector:
      kind: Push
  objective:
    objectiveMetricName: accuracy
    type: maximize
  parameters:
  - feasibleSpace:
      max: "0.5"
      min: "0.1"
    name: dropout
    parameterType: double
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
    - name: dropout
      reference: dropout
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
            containers:
            - command:
              - sh
              - -c
              - |
                # katib-hydrate wrapper: runs the command that follows this script,
                # and succeeds only once the collector has stored its metrics.
                handover=/var/log/katib/.handover
                trap 'exit 143' TERM INT

                # not_stored WHY fails the trial, and gives the cause in the log and the termination message.
                not_stored() {
                  printf 'katib-hydrate: the metrics were not stored: %s\n' "$1" | tee /dev/termination-log
                  true >"$handover.failed"
                  exit $((code == 0 ? 74 : code))
                }
                cannot_write() { not_stored "cannot write $handover.*; its volume may be full"; }

                # After a slow start the collector has left once, and a sidecar is back in a moment.
                seconds_late=0
                while [ -e "$handover.late" ]; do
                  [ $((seconds_late += 1)) -le 30 ] || not_stored 'a webhook took restartPolicy off the collector, so it is no sidecar. Set collector.mode: container'
                  sleep 1
                done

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
                  sleep 0.1
                done
                [ -e "$handover.reported" ] && exit 0
                why=$(cat "$handover.error" 2>/dev/null)
                [ -n "$why" ] || why="no answer from the collector in 600 s"
                not_stored "$why"
              - katib_hydrate
              - echo
              - accuracy=${trialParameters.dropout}
              image: docker.io/library/busybox:1.37
              name: trainer
              volumeMounts:
              - mountPath: /var/log/katib
                name: metrics-volume
            initContainers:
            - args:
              - -t=${trialParameters.trialName}
              - -m=accuracy
              - -s-db=katib-db-manager.kubeflow:6789
              - -path=/var/log/katib/metrics.log
              - -format=TEXT
              - -f=([\w|-]+)\s*=\s*([+-]?(?:\d*\.)?\d+(?:[Ee][+-]?\d+)?)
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

                # children_of PID lists the children of a process.
                children_of() {
                  for process in /proc/[0-9]*; do
                    read -r pid details <"$process/stat" || continue
                    case $details in *") "?" $1 "*) echo "$pid" ;; esac
                  done 2>/dev/null
                }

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

                # Wait for the trainer to start. It never will if a webhook took restartPolicy off this init
                # container, so leave once. A sidecar comes back, and otherwise the wrapper says what happened.
                if [ -e "$handover.late" ]; then
                  rm "$handover.late"
                else
                  polls=0
                  until is_running 'katib-hydrate wrapper' || [ -e "$handover.trained" ] || [ -e "$handover.failed" ] || [ -e "$handover.reported" ]; do
                    sleep 0.2
                    polls=$((polls + 1))
                    if [ "$polls" = 300 ]; then
                      true >"$handover.late"
                      exit 0
                    fi
                  done
                fi

                # Wait to be asked for the report.
                while sleep 0.2; do
                  show_output
                  # Leave once only the pod's pause process is left: the kubelet would take a second to stop this sidecar.
                  [ -e "$handover.reported" ] && [ "$(children_of 0 | wc -l)" -le 2 ] && exit 0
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
              image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
              name: metrics-logger-and-collector
              resources:
                limits:
                  cpu: 500m
                  memory: 100Mi
                requests:
                  cpu: 50m
                  memory: 10Mi
              restartPolicy: Always
              volumeMounts:
              - mountPath: /var/log/katib
                name: metrics-volume
              - mountPath: /dev/shm
                name: metrics-volume
            restartPolicy: Never
            shareProcessNamespace: true
            volumes:
            - emptyDir: {}
              name: metrics-volume
