apiVersion: v1
kind: Namespace
metadata:
  name: vision
  labels:
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"],["add","2/annotations/argocd.argoproj.io~1sync-wave","wllybv"]]}'
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: dropout
  namespace: vision
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    katib-hydrate.dev/applied: '{"version":3,"source":"1ic0abp","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","5/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","ja1qno"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","18ohza1"],["add","1/3","1pbubo6"],["add","10/metadata/annotations/argocd.argoproj.io~1sync-wave","bn8u2"]]}'
spec:
  maxTrialCount: 12
  objective:
    type: maximize
    objectiveMetricName: accuracy
  algorithm:
    algorithmName: tpe
  parameters:
    - name: dropout
      parameterType: double
      feasibleSpace:
        min: "0.1"
        max: "0.5" # more than this never converged
  metricsCollectorSpec:
    collector:
      kind: Push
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
            restartPolicy: Never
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
                  - -m=accuracy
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
              - name: trainer
                image: docker.io/library/busybox:1.37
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
                  - echo # stands in for your training
                  - accuracy=${trialParameters.dropout}
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            shareProcessNamespace: true
            volumes:
              - name: metrics-volume
                emptyDir: {}
