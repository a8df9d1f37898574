apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: plain
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1ufft43","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["add","5/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","19mhzoi"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","18ohza1"],["add","1/3","1pbubo6"]]}'
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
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
              - name: trainer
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
            shareProcessNamespace: true
            volumes:
              - name: metrics-volume
                emptyDir: {}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: hashed-0j5s0mu
  namespace: team
  annotations:
    katib-hydrate.dev/set: |-
      names.hashSuffix=true
      webhooks.trialPods=skip
    katib-hydrate.dev/applied: '{"version":3,"source":"j5s0mu","changes":[["new","0/metadata/labels"],["add","0/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["add","3/spec/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/katib.kubeflow.org~1experiment","1i6rr4u"],["add","1/katib.kubeflow.org~1trial","6sc472"],["add","1/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_TRIAL_NAME","1msh57o"],["new","5/metadata/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","19mhzoi"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","18ohza1"],["add","1/3","1pbubo6"],["set","5/metadata/labels/katib.kubeflow.org~1experiment","3qljdh","hashed"],["append","8/metadata/name","-0j5s0mu"]]}'
  labels:
    katib.kubeflow.org/metrics-collector-injection: disabled
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            labels:
              katib.kubeflow.org/experiment: hashed-0j5s0mu
              katib.kubeflow.org/trial: ${trialParameters.trialName}
              katib.kubeflow.org/webhooks: disabled
              katib.kubeflow.org/metrics-collector-injection: disabled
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
              - name: trainer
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
                env:
                  - name: KATIB_TRIAL_NAME
                    valueFrom:
                      fieldRef:
                        fieldPath: metadata.labels['katib.kubeflow.org/trial']
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            shareProcessNamespace: true
            volumes:
              - name: metrics-volume
                emptyDir: {}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: marked
  namespace: team
  annotations:
    katib-hydrate.dev/set: undoRecord=false
    katib-hydrate.dev/applied: '{"version":3,"undo":false,"source":"pwwex3"}'
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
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
              - name: trainer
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
            shareProcessNamespace: true
            volumes:
              - name: metrics-volume
                emptyDir: {}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: copied
  namespace: team
  annotations:
    katib-hydrate.dev/set: collector.mode=container
    katib-hydrate.dev/applied: '{"version":3,"source":"1e1pbvu","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","usrvms","File"],["add","1/customCollector","bthc14"],["set","2/source/fileSystemPath/kind","rvmji","File"],["set","1/path","1mcy863","/out/metrics.log"],["add","4/trialTemplate/trialSpec/spec/template/spec/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","19x22s8"],["add","1/3","1pbubo6"]]}'
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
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
                  - --lr=${trialParameters.lr}
                env:
                  - name: RUN
                    value: first-run
                volumeMounts:
                  - name: out
                    mountPath: /out
                    subPathExpr: $(RUN)
            volumes:
              - name: out
                emptyDir: {}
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
          - -path=/out/metrics.log
          - -format=TEXT
        env:
          - name: RUN
            value: first-run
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
          - name: out
            mountPath: /out
            subPathExpr: $(RUN)
          - name: metrics-volume
            mountPath: /dev/shm
    source:
      fileSystemPath:
        kind: Directory
        path: /katib-hydrate
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: moved
  namespace: team
  annotations:
    katib-hydrate.dev/set: |-
      istio.mode=wrap
      istio.overrideOptOut=true
      collector.mode=webhook
      arguments=exact
      sidecars.promote=helper
    katib-hydrate.dev/applied: '{"version":3,"source":"lo60bm","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["drop","2/annotations/sidecar.istio.io~1inject","false"],["add","1/proxy.istio.io~1config/holdApplicationUntilProxyStarts","lk2v39"],["append","2/traffic.sidecar.istio.io~1excludeOutboundPorts",",6789"],["new","3/spec/initContainers"],["move","0/0:helper","2/containers/1:helper"],["add","0/restartPolicy","h8zche"],["new","3/containers/0:trainer/env"],["add","0/0:KATIB_HYDRATE_ARG_2","1nn1ggt"],["move","0/value","3/command/2"],["add","3/command/2","z6ytga"],["add","2/env/1:KATIB_HYDRATE_ARG_3","itde5y"],["move","0/value","3/command/3"],["add","3/command/3","v94crr"],["add","1/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1j0pdcu"],["add","1/3","1pbubo6"]]}'
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            annotations:
              proxy.istio.io/config: '{"concurrency":  2, "holdApplicationUntilProxyStarts": true}'
              traffic.sidecar.istio.io/excludeOutboundPorts: '8080,6789'
            labels:
              sidecar.istio.io/inject: "true"
          spec:
            restartPolicy: Never
            initContainers:
              - name: helper
                image: helper:1
                restartPolicy: Always
            containers:
              - name: trainer
                image: trainer:1
                command:
                  - sh
                  - -c
                  - |
                    # katib-hydrate wrapper: runs the command that follows this script.
                    [ $# = 0 ] || trap 'exit 143' TERM INT

                    # ask_proxy METHOD PORT PATH calls the Istio proxy, with whichever client the image has.
                    ask_proxy() {
                      if command -v curl; then
                        curl -q -fs -m 2 --noproxy '*' -X "$1" "http://127.0.0.1:$2$3"
                      elif command -v wget && [ "$1" = GET ]; then
                        timeout 2 wget -qO- -t 1 -Y off "http://127.0.0.1:$2$3" 2>&1
                      elif command -v wget; then
                        timeout 2 wget -qO- -t 1 -Y off --post-data= "http://127.0.0.1:$2$3" 2>&1
                      elif command -v python3; then
                        python3 -c 'if True:
                          import http.client, sys
                          proxy = http.client.HTTPConnection("127.0.0.1", int(sys.argv[2]), timeout=2)
                          proxy.request(sys.argv[1], sys.argv[3])
                          sys.exit(proxy.getresponse().status != 200)' "$@" 2>&1
                      elif command -v bash; then
                        bash -ec '
                          exec 3<>"/dev/tcp/127.0.0.1/$2"
                          printf "%s\r\n" "$1 $3 HTTP/1.1" "Host: localhost" "Content-Length: 0" "" >&3
                          read -rt 2 _ code _ <&3
                          [ "$code" = 200 ]' bash "$@" 2>&1
                      else
                        echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2
                        return 127
                      fi >/dev/null
                    }

                    # Quit the proxy at the end.
                    trap 'ask_proxy POST 15020 /quitquitquit' EXIT

                    # Wait until the proxy is ready.
                    proxy_seconds=120
                    until ask_proxy GET 15021 /healthz/ready; do
                      if [ $? = 127 ] || [ "$proxy_seconds" = 0 ]; then
                        echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2
                        exit 1
                      fi
                      proxy_seconds=$((proxy_seconds - 1))
                      sleep 1
                    done

                    # Katib's webhook appends the command to this script, as a call of this function.
                    katib_hydrate() {
                      "$@"
                    }

                    # In a pod that the webhook leaves alone, the command arrives as arguments.
                    if [ $# != 0 ]; then
                      eval "set -- $*"
                      "$@" &
                      trainer=$!
                      trap 'waiting=1; kill $trainer' TERM INT
                      for signal in HUP QUIT USR1 USR2; do
                        trap "waiting=1; kill -$signal $trainer" $signal
                      done
                      waiting=1
                      while [ -n "$waiting" ]; do # A signal ends the wait early.
                        waiting=
                        wait "$trainer"
                        code=$?
                      done
                      exit "$code"
                    fi
                  - katib_hydrate
                  - python
                  - train.py
                  - '"$KATIB_HYDRATE_ARG_2"'
                  - '"$KATIB_HYDRATE_ARG_3"'
                env:
                  - name: KATIB_HYDRATE_ARG_2
                    value: --name=two words
                  - name: KATIB_HYDRATE_ARG_3
                    value: --lr=${trialParameters.lr}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: adopted
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"2ium7w","changes":[]}'
spec:
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace:
        min: '0.01'
        max: '0.1'
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command:
                  - python
                  - train.py
                  - --lr=${trialParameters.lr}
