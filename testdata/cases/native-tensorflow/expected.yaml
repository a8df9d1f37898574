apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"tisunu","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","c8gl9p","TensorFlowEvent"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","5/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:suggestion-volume","1l46nsa"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:suggestion-volume","2wq038"],["add","4/volumes/1:metrics-volume","18fnviu"],["add","2/containers/0:trainer/volumeMounts/1:metrics-volume","1ql6wc7"],["new","4/initContainers"],["add","0/0:metrics-collector","1pkwfie"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","f7wlkq"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm:
    algorithmName: pbt
    algorithmSettings:
      - {name: suggestion_trial_dir, value: /checkpoints}
      - {name: n_population, value: "5"}
      - {name: truncation_threshold, value: "0.2"}
  resumePolicy: FromVolume
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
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
            initContainers:
              - name: metrics-collector
                image: ghcr.io/kubeflow/katib/tfevent-metrics-collector:v0.19.0
                restartPolicy: Always
                command:
                  - sh
                  - -c
                  - |
                    # katib-hydrate collector: once training has ended, runs Katib's collector,
                    # which follows this script, until the metrics are stored.
                    handover=/var/log/katib/tfevent/.handover
                    trap 'exit 0' TERM
                    HANDOVER=$handover "$@" & # TensorFlow is slow to load.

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
                      # Leave once only the pod's pause process is left: the kubelet would take a second to stop this sidecar.
                      [ -e "$handover.reported" ] && [ "$(children_of 0 | wc -l)" -le 2 ] && exit 0
                      [ -e "$handover.trained" ] || continue
                      if wait $!; then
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
                      HANDOVER=$handover "$@" & # TensorFlow is slow to load.
                    done
                  - katib_hydrate
                  - python
                  - -c
                  - |
                    import os, pns, runpy, sys, time

                    def wait_for_training(*args, **kwargs):
                        while not os.path.exists(os.environ["HANDOVER"] + ".trained"):
                            time.sleep(0.1)

                    def note_error(kind, error, _):
                        with open(os.environ["HANDOVER"] + ".log", "w") as log:
                            print(kind.__name__, *str(error).split(), file=log)

                    pns.WaitMainProcesses = wait_for_training
                    sys.excepthook = note_error
                    runpy.run_path("main.py", run_name="__main__")
                args:
                  - -t=${trialParameters.trialName}
                  - -m=loss
                  - -s-db=katib-db-manager.kubeflow:6789
                  - -path=/var/log/katib/tfevent/
                resources:
                  requests:
                    cpu: 50m
                    memory: 10Mi
                  limits:
                    cpu: 500m
                    memory: 1Gi
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib/tfevent/
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "# katib-hydrate wrapper: runs the command that follows this script,\n\
                    # and succeeds only once the collector has stored its metrics.\n\
                    handover=/var/log/katib/tfevent/.handover\n\
                    trap 'exit 143' TERM INT\n\
                    \n\
                    # not_stored WHY fails the trial, and gives the cause in the log and the termination message.\n\
                    not_stored() {\n\
                    \  printf 'katib-hydrate: the metrics were not stored: %s\\n' \"$1\" | tee /dev/termination-log\n\
                    \  true >\"$handover.failed\"\n\
                    \  exit $((code == 0 ? 74 : code))\n\
                    }\n\
                    cannot_write() { not_stored \"cannot write $handover.*; its volume may be full\"; }\n\
                    \n\
                    # After a slow start the collector has left once, and a sidecar is back in a moment.\n\
                    seconds_late=0\n\
                    while [ -e \"$handover.late\" ]; do\n\
                    \  [ $((seconds_late += 1)) -le 30 ] || not_stored 'a webhook took restartPolicy off the collector, so it is no sidecar. Set collector.mode: container'\n\
                    \  sleep 1\n\
                    done\n\
                    \n\
                    # After a restart, train again unless the metrics are already stored.\n\
                    [ -e \"$handover.reported\" ] && exit 0\n\
                    rm -f \"$handover\".*\n\
                    \n\
                    # Open a pipe for the command's pid and exit code.\n\
                    pipe_keeper=$(: | { exec 5<&0; sleep 60 >/dev/null 2>&1 & echo $!; })\n\
                    exec 5<\"/proc/$pipe_keeper/fd/5\"\n\
                    exec 6>\"/proc/$pipe_keeper/fd/5\"\n\
                    kill -KILL \"$pipe_keeper\"\n\
                    \n\
                    # A shell has whatever it starts with & ignore INT and QUIT. So the command is started in the\n\
                    # foreground, by a subshell that is then killed, which leaves this one free for signals.\n\
                    {\n\
                    \  (\n\
                    \    read -r starter_pid _ </proc/self/stat\n\
                    \    (\n\
                    \      kill -KILL \"$starter_pid\"\n\
                    \      trap : HUP INT QUIT TERM USR1 USR2\n\
                    \      (\n\
                    \        read -r command_pid _ </proc/self/stat\n\
                    \        echo \"$command_pid\" >&6\n\
                    \        exec 2>&7 5<&- 6>&- 7>&-\n\
                    \        exec $(command -v setsid) \"$@\"\n\
                    \      )\n\
                    \      echo $? >&6\n\
                    \    )\n\
                    \    exit # Never reached. It keeps the shell from running both subshells as one.\n\
                    \  )\n\
                    \  exec 6>&-\n\
                    } 7>&2 2>/dev/null\n\
                    read -r trainer <&5\n\
                    \n\
                    # Pass signals on to it, and wait for its end.\n\
                    (trap '' HUP INT QUIT TERM USR1 USR2; read -r code <&5 || code=137; exit \"$code\") &\n\
                    reader=$! waiting=1 told=\n\
                    for signal in TERM INT; do trap \"waiting=1 told=1; kill -$signal $trainer 2>/dev/null\" $signal; done\n\
                    for signal in HUP QUIT USR1 USR2; do trap \"waiting=1; kill -$signal $trainer 2>/dev/null\" $signal; done\n\
                    while [ -n \"$waiting\" ]; do # A signal ends the wait early.\n\
                    \  waiting=\n\
                    \  wait \"$reader\"\n\
                    \  code=$?\n\
                    done\n\
                    \n\
                    # A command that failed, or was told to stop, has nothing to report.\n\
                    [ \"$code\" = 0 ] && [ -n \"$told\" ] && code=143\n\
                    if [ \"$code\" != 0 ]; then\n\
                    \  true >\"$handover.failed\"\n\
                    \  exit \"$code\"\n\
                    fi\n\
                    \n\
                    # Ask the collector to report, and succeed only once it has.\n\
                    trap 'exit 143' TERM INT\n\
                    true >\"$handover.trained\" || cannot_write\n\
                    deadline=$(($(date +%s) + 600))\n\
                    while [ -e \"$handover.trained\" ] && [ \"$(date +%s)\" -le \"$deadline\" ]; do\n\
                    \  sleep 0.1\n\
                    done\n\
                    [ -e \"$handover.reported\" ] && exit 0\n\
                    why=$(cat \"$handover.error\" 2>/dev/null)\n\
                    [ -n \"$why\" ] || why=\"no answer from the collector in 600 s\"\n\
                    not_stored \"$why\"\n", katib_hydrate, python, train.py]
                args: ["--lr=${trialParameters.lr}"]
                volumeMounts:
                  - name: suggestion-volume
                    mountPath: /checkpoints
                    subPath: tune/${trialParameters.trialName}
                  - name: metrics-volume
                    mountPath: /var/log/katib/tfevent/
            shareProcessNamespace: true
            volumes:
              - name: suggestion-volume
                persistentVolumeClaim:
                  claimName: tune-pbt
              - name: metrics-volume
                emptyDir: {}
