apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"tisunu","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","c8gl9p","TensorFlowEvent"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","5/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:suggestion-volume","1l46nsa"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:suggestion-volume","2wq038"],["add","4/volumes/1:metrics-volume","18fnviu"],["add","2/containers/0:trainer/volumeMounts/1:metrics-volume","1ql6wc7"],["new","4/initContainers"],["add","0/0:metrics-collector","12i3txu"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1pfsnpj"],["add","1/3","1pbubo6"]]}'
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
                      if [ "$polls" = 300 ] && [ ! -e "$handover.late" ]; then
                        echo 'katib-hydrate: the trainer has not started. If a webhook took restartPolicy off this' | tee -a /dev/termination-log
                        echo 'katib-hydrate: init container, it never will: set collector.mode: container' | tee -a /dev/termination-log
                        echo >"$handover.late"
                        exit 1 # A sidecar is restarted, and an init container fails the pod.
                      fi
                    done

                    # Wait to be asked for the report.
                    while sleep 0.2; do
                      # Leave with the trainer: the kubelet would take a second to stop this sidecar.
                      [ -e "$handover.reported" ] && ! trainer_runs && exit 0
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
                    \n\
                    # Run the command, and pass signals on to it.\n\
                    \"$@\" &\n\
                    trainer=$!\n\
                    stopped=\n\
                    trap 'waiting=1 stopped=1; kill $trainer' TERM INT\n\
                    for signal in HUP QUIT USR1 USR2; do\n\
                    \  trap \"waiting=1; kill -$signal $trainer\" $signal\n\
                    done\n\
                    waiting=1\n\
                    while [ -n \"$waiting\" ]; do # A signal ends the wait early.\n\
                    \  waiting=\n\
                    \  wait \"$trainer\"\n\
                    \  code=$?\n\
                    done\n\
                    \n\
                    # A command that failed, or was told to stop, has nothing to report.\n\
                    [ \"$code\" = 0 ] && [ -n \"$stopped\" ] && code=143\n\
                    if [ \"$code\" != 0 ]; then\n\
                    \  echo >\"$handover.failed\"\n\
                    \  exit \"$code\"\n\
                    fi\n\
                    \n\
                    # Ask the collector to report, and succeed only once it has.\n\
                    trap 'exit 143' TERM INT\n\
                    echo >\"$handover.trained\"\n\
                    deadline=$(($(date +%s) + 600))\n\
                    while [ -e \"$handover.trained\" ] && [ \"$(date +%s)\" -le \"$deadline\" ]; do\n\
                    \  sleep 0.1\n\
                    done\n\
                    [ -e \"$handover.reported\" ] && exit 0\n\
                    \n\
                    # No report was made: say why, and fail.\n\
                    why=$(cat \"$handover.error\" 2>/dev/null)\n\
                    [ -n \"$why\" ] || why='no answer from the collector in 600 s'\n\
                    echo \"katib-hydrate: the metrics were not stored: $why\" | tee /dev/termination-log\n\
                    exit 1\n", katib_hydrate, python, train.py]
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
