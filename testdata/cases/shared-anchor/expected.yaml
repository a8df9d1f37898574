apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"5saxx","changes":[["new","0/spec/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/shareProcessNamespace","lk2v39"],["add","7/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/volumes/1:metrics-volume","18fnviu"],["new","2/containers/0:pytorch/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","19mhzoi"],["add","2/containers/0:pytorch/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","18ohza1"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: pytorch
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: PyTorchJob
      spec:
        pytorchReplicaSpecs:
          Master: &replica
            restartPolicy: Never
            template:
              spec:
                initContainers:
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    restartPolicy: Always
                    command:
                      - sh
                      - -c
                      - |
                        # katib-hydrate collector: once training has ended, runs Katib's collector,
                        # which follows this script, until the metrics are stored.
                        handover=/var/log/katib/.handover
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
                          grep -qsx 'katib-hydrate: training has ended' /var/log/katib/metrics.log || continue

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
                      - -t=${trialParameters.trialName}
                      - -m=loss
                      - -s-db=katib-db-manager.kubeflow:6789
                      - -path=/var/log/katib/metrics.log
                      - -format=TEXT
                    resources:
                      requests:
                        cpu: 50m
                        memory: 10Mi
                      limits:
                        cpu: 500m
                        memory: 100Mi
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: metrics-volume
                        mountPath: /dev/shm
                containers:
                  - name: pytorch
                    image: trainer:1
                    command:
                      - sh
                      - -c
                      - |
                        # katib-hydrate wrapper: runs the command that follows this script,
                        # and succeeds only once the collector has stored its metrics.
                        handover=/var/log/katib/.handover

                        # Copy the output to the metrics file, through a pipe that reopening cannot truncate.
                        mkfifo "$handover.pipe" || exit
                        : >/var/log/katib/metrics.log
                        tee -a /var/log/katib/metrics.log <"$handover.pipe" &
                        exec 3>"$handover.pipe"

                        # Run the command, and pass signals on to it.
                        "$@" >&3 2>&3 3>&- &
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
                          sleep 1 # Lets its last words reach the log.
                          echo >"$handover.failed"
                          exit "$code"
                        fi

                        # Ask the collector to report, and succeed only once it has.
                        trap 'exit 143' TERM INT
                        printf '\nkatib-hydrate: training has ended\n' >&3
                        echo completed >/var/log/katib/4194305.pid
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
                      - --lr=${trialParameters.lr}
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                volumes:
                  - {name: keys, secret: {secretName: keys, defaultMode: 0400}}
                  - name: metrics-volume
                    emptyDir: {}
                shareProcessNamespace: true
          Worker:
            restartPolicy: Never
            template:
              spec:
                containers:
                  - name: pytorch
                    image: trainer:1
                    command:
                      - python
                      - train.py
                      - --lr=${trialParameters.lr}
                volumes:
                  - name: keys
                    secret:
                      secretName: keys
                      defaultMode: 0400
            replicas: 2
