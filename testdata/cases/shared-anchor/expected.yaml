apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"5saxx","changes":[["new","0/spec/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/volumes/1:metrics-volume","18fnviu"],["new","2/containers/0:pytorch/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1vme12m"],["add","2/containers/0:pytorch/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3vvl6d"],["add","1/3","1pbubo6"]]}'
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
                      - -m=loss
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
                  - name: pytorch
                    image: trainer:1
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
