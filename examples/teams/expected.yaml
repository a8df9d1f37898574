apiVersion: v1
kind: Namespace
metadata:
  name: team-vision
  labels:
    app.kubernetes.io/part-of: ml-platform
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/app.kubernetes.io~1part-of","xcg8nu"],["add","1/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-speech
  labels:
    app.kubernetes.io/part-of: ml-platform
    istio.io/rev: canary
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/app.kubernetes.io~1part-of","xcg8nu"],["add","1/istio.io~1rev","1fsxnk1"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-ranking
  labels:
    app.kubernetes.io/part-of: ml-platform
    istio.io/dataplane-mode: ambient
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/app.kubernetes.io~1part-of","xcg8nu"],["add","1/istio.io~1dataplane-mode","cq428b"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: batch
  labels:
    istio-injection: disabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1j2lydh"]]}'
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: ranking-dropout
  namespace: team-ranking
  annotations:
    katib-hydrate.dev/istio: ambient
    katib-hydrate.dev/applied: '{"version":3,"source":"1athr2u","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1tgdmco"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3vvl6d"],["add","1/3","1pbubo6"]]}'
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
            labels:
              sidecar.istio.io/inject: "false"
              istio.io/dataplane-mode: ambient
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
                    kh=/var/log/katib/kh; trap 'exit 0' TERM
                    while sleep 0.2; do
                      [ -e $kh.trained ] && grep -qs '^katib-hydrate: ' /var/log/katib/metrics.log || continue
                      # The collector reports once a process has completed, so it is shown a made-up one.
                      ln -sfn /proc/1 /dev/shm/4194305; echo completed >/var/log/katib/4194305.pid
                      HOST_PROC=/dev/shm "$@" -w=false 2>$kh.log && mv $kh.trained $kh.reported && continue
                      grep -v -m 1 '^[IW][0-9]' $kh.log | tee $kh.error
                      # Only an unreachable database is worth another try.
                      if grep -qviE 'unavailable|deadline|connect|dial' $kh.error; then rm $kh.trained; else sleep 2; fi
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
                    ephemeral-storage: 500Mi
                  limits:
                    cpu: 500m
                    memory: 100Mi
                    ephemeral-storage: 5Gi
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
                  - sh
                  - -c
                  - |
                    rm -f /var/log/katib/metrics.log /var/log/katib/kh.*; mkfifo /var/log/katib/kh.pipe || exit
                    tee -a /var/log/katib/metrics.log </var/log/katib/kh.pipe & exec 3>/var/log/katib/kh.pipe
                    "$@" >&3 2>&3 3>&- & trainer=$! stopped=0
                    trap 'again=1 stopped=143; kill $trainer' TERM INT
                    for sig in HUP QUIT USR1 USR2; do trap "again=1; kill -$sig $trainer" $sig; done
                    until again=; wait $trainer; code=$?; [ -z "$again" ]; do :; done
                    [ $code = 0 ] && code=$stopped; [ $code = 0 ] || { sleep 1; exit $code; } # Lets tee catch up.
                    # Ask the collector to report, and succeed only once it has.
                    trap 'exit 143' TERM INT; cd /var/log/katib || exit
                    printf '\nkatib-hydrate: training has ended\n' >&3; : >kh.trained
                    deadline=$(($(date +%s) + 600))
                    while [ -e kh.trained ] && [ "$(date +%s)" -le $deadline ]; do sleep 0.1; done
                    [ -e kh.reported ] && exit 0
                    why=$(cat kh.error 2>/dev/null); why=${why:-no answer from the collector in 600 s}
                    echo "katib-hydrate: the metrics were not stored: $why" | tee /dev/termination-log
                    exit 1
                  - katib_hydrate
                  - echo # stands in for your training
                  - accuracy=${trialParameters.dropout}
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            volumes:
              - name: metrics-volume
                emptyDir: {}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: vision-dropout
  namespace: team-vision
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1606s24","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1tgdmco"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3vvl6d"],["add","1/3","1pbubo6"]]}'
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
                    kh=/var/log/katib/kh; trap 'exit 0' TERM
                    while sleep 0.2; do
                      [ -e $kh.trained ] && grep -qs '^katib-hydrate: ' /var/log/katib/metrics.log || continue
                      # The collector reports once a process has completed, so it is shown a made-up one.
                      ln -sfn /proc/1 /dev/shm/4194305; echo completed >/var/log/katib/4194305.pid
                      HOST_PROC=/dev/shm "$@" -w=false 2>$kh.log && mv $kh.trained $kh.reported && continue
                      grep -v -m 1 '^[IW][0-9]' $kh.log | tee $kh.error
                      # Only an unreachable database is worth another try.
                      if grep -qviE 'unavailable|deadline|connect|dial' $kh.error; then rm $kh.trained; else sleep 2; fi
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
                    ephemeral-storage: 500Mi
                  limits:
                    cpu: 500m
                    memory: 100Mi
                    ephemeral-storage: 5Gi
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
                  - sh
                  - -c
                  - |
                    rm -f /var/log/katib/metrics.log /var/log/katib/kh.*; mkfifo /var/log/katib/kh.pipe || exit
                    tee -a /var/log/katib/metrics.log </var/log/katib/kh.pipe & exec 3>/var/log/katib/kh.pipe
                    "$@" >&3 2>&3 3>&- & trainer=$! stopped=0
                    trap 'again=1 stopped=143; kill $trainer' TERM INT
                    for sig in HUP QUIT USR1 USR2; do trap "again=1; kill -$sig $trainer" $sig; done
                    until again=; wait $trainer; code=$?; [ -z "$again" ]; do :; done
                    [ $code = 0 ] && code=$stopped; [ $code = 0 ] || { sleep 1; exit $code; } # Lets tee catch up.
                    # Ask the collector to report, and succeed only once it has.
                    trap 'exit 143' TERM INT; cd /var/log/katib || exit
                    printf '\nkatib-hydrate: training has ended\n' >&3; : >kh.trained
                    deadline=$(($(date +%s) + 600))
                    while [ -e kh.trained ] && [ "$(date +%s)" -le $deadline ]; do sleep 0.1; done
                    [ -e kh.reported ] && exit 0
                    why=$(cat kh.error 2>/dev/null); why=${why:-no answer from the collector in 600 s}
                    echo "katib-hydrate: the metrics were not stored: $why" | tee /dev/termination-log
                    exit 1
                  - katib_hydrate
                  - echo # stands in for your training
                  - accuracy=${trialParameters.dropout}
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            volumes:
              - name: metrics-volume
                emptyDir: {}
