apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/skip: "true"
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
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
                command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: tune-x7k2
  namespace: team
  labels:
    katib.kubeflow.org/experiment: tune
  annotations:
    katib-hydrate.dev/applied: '{"version":2,"edition":2,"changes":[["new","0/spec/runSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"],["new","6/metricsCollector"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/runSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","3/1:metrics-logger-and-collector","g94wm6"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1qjwhxb"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss, additionalMetricNames: [time]}
  earlyStoppingRules:
    - {name: loss, value: "0.5", comparison: greater, startStep: 2}
  primaryContainerName: trainer
  runSpec:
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
          containers:
            - name: trainer
              image: trainer:1
              command:
                - sh
                - -c
                - |
                  trap 'exit 143' TERM INT
                  rm -f /katib-hydrate/succeeded
                  : >/var/log/katib/metrics.log
                  # The collector looks for this process only once.
                  echo $$$$ >/katib-hydrate/main
                  kh_left=600
                  until [ -e /katib-hydrate/scanned.$$$$ ]; do
                    if [ "$kh_left" = 0 ]; then
                      echo 'katib-hydrate: the metrics collector has not started' >&2
                      break
                    fi
                    kh_left=$$((kh_left - 1))
                    sleep 1
                  done
                  sh -c "exec $*" >>/var/log/katib/metrics.log 2>&1 &
                  kh_pid=$!
                  trap 'kh_term=1 kh_again=1; kill "$kh_pid"' TERM INT
                  until kh_again=; wait "$kh_pid"; kh_status=$?; [ -z "$kh_again" ]; do :; done
                  cat /var/log/katib/metrics.log
                  if grep -qs early-stopped /var/log/katib/$$$$.pid; then rm -f /var/log/katib/$$$$.pid; kh_status=0; fi
                  if [ "$kh_status" = 0 ] && [ -z "$kh_term" ]; then
                    : >/katib-hydrate/succeeded
                    echo completed > /var/log/katib/$$$$.pid
                  fi
                  exit "$kh_status"
                - katib_hydrate
                - python train.py --lr 0.1
              volumeMounts:
                - name: metrics-volume
                  mountPath: /var/log/katib
                - name: katib-hydrate
                  mountPath: /katib-hydrate
            - name: metrics-logger-and-collector
              image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
              command:
                - sh
                - -c
                - |
                  kh_left=600
                  until read -r kh_main 2>/dev/null </katib-hydrate/main && [ -d "/proc/$kh_main" ]; do
                    if [ -e /katib-hydrate/succeeded ] || [ "$kh_left" = 0 ]; then
                      echo 'katib-hydrate: the metrics of this trial were not reported' | tee /dev/termination-log
                      exit 1
                    fi
                    kh_left=$$((kh_left - 1))
                    sleep 1
                  done
                  [ -p /katib-hydrate/output ] || mkfifo /katib-hydrate/output
                  {
                    while read -r kh_line && printf '%s\n' "$kh_line"; do
                      case $kh_line in *'Trial Name'*) break ;; esac
                    done
                    { sleep 1; : >"/katib-hydrate/scanned.$kh_main"; } &
                    cat
                  } </katib-hydrate/output &
                  exec "$@" >/katib-hydrate/output 2>&1
                - katib_hydrate
                - ./file-metricscollector
              args:
                - -t
                - tune-x7k2
                - -m
                - loss;time
                - -o-type
                - minimize
                - -s-db
                - katib-db-manager.kubeflow:6789
                - -path
                - /var/log/katib/metrics.log
                - -format
                - TEXT
                - -stop-rule
                - loss;0.5;greater;2
                - -s-earlystop
                - tune-random.team:6788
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
                - name: katib-hydrate
                  mountPath: /katib-hydrate
          shareProcessNamespace: true
          volumes:
            - name: metrics-volume
              emptyDir: {}
            - name: katib-hydrate
              emptyDir: {}
  metricsCollector:
    collector:
      kind: Push
