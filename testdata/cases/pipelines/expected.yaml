apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1mgxiw","changes":[["new","0/spec/trialTemplate/trialSpec/spec/pipelineSpec/tasks/0:prepare/taskSpec/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","2/labels"],["add","0/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","5/1:train/taskSpec/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","10/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","usrvms"],["add","1/customCollector","1jryq52"],["new","2/source"],["new","0/fileSystemPath"],["add","0/kind","h6hxpv"],["add","1/path","nrsdee"],["new","4/trialTemplate/trialSpec/spec/pipelineSpec/tasks/1:train/taskSpec/steps/0:fit/command"],["add","0/0","1dzgeqv"],["add","1/1","1u4dmrj"],["add","1/2","sdpdfd"],["new","2/args"],["move","0/0","2/script"],["new","2/env"],["add","0/0:KATIB_HYDRATE_LABEL_0","1g6x9im"],["add","2/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","xzifqs"],["add","1/3","1pbubo6"]]}'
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
          - -t=$(KATIB_TRIAL_NAME)
          - -m=loss
          - -s-db=katib-db-manager.kubeflow:6789
          - -path=/var/log/katib/metrics.log
          - -format=TEXT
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

                        # Only a pod with the primaryPodLabels has a collector to wait for.
                        if [ "$KATIB_HYDRATE_LABEL_0" != train ]; then
                          exec "$@"
                        fi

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
