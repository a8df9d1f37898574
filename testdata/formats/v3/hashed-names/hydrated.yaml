apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reader
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["set","0/rules/0/resourceNames/0","1s90df3","short"],["set","1/1","icqkq1","a-name-that-leaves-no-room-for-a-hash"]]}'
rules:
  - apiGroups: [kubeflow.org]
    resources: [experiments]
    resourceNames: [short-021gk3y, a-name-that-leaves-no-room-for-a-12cq51j]
    verbs: [get]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: short-021gk3y
  namespace: team
  labels:
    katib.kubeflow.org/metrics-collector-injection: disabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"21gk3y","changes":[["new","0/metadata/labels"],["add","0/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["add","3/spec/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/katib.kubeflow.org~1experiment","1lqz22d"],["add","1/katib.kubeflow.org~1trial","6sc472"],["add","1/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_TRIAL_NAME","1msh57o"],["new","5/metadata/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","1vme12m"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3vvl6d"],["add","1/3","1pbubo6"],["set","5/metadata/labels/katib.kubeflow.org~1experiment","1s90df3","short"],["append","8/metadata/name","-021gk3y"]]}'
spec:
  maxTrialCount: 6
  objective: {type: minimize, objectiveMetricName: loss, goal: 0}
  algorithm: {algorithmName: random}
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.01", max: "0.1"}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    retain: false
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
            labels:
              katib.kubeflow.org/experiment: short-021gk3y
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
              - name: trainer
                image: trainer:1
                command: [sh, -c, "rm -f /var/log/katib/metrics.log /var/log/katib/kh.*; mkfifo /var/log/katib/kh.pipe || exit\ntee -a /var/log/katib/metrics.log </var/log/katib/kh.pipe & exec 3>/var/log/katib/kh.pipe\n\"$@\" >&3 2>&3 3>&- & trainer=$! stopped=0\ntrap 'again=1 stopped=143; kill $trainer' TERM INT\nfor sig in HUP QUIT USR1 USR2; do trap \"again=1; kill -$sig $trainer\" $sig; done\nuntil again=; wait $trainer; code=$?; [ -z \"$again\" ]; do :; done\n[ $code = 0 ] && code=$stopped; [ $code = 0 ] || { sleep 1; exit $code; } # Lets tee catch up.\n# Ask the collector to report, and succeed only once it has.\ntrap 'exit 143' TERM INT; cd /var/log/katib || exit\nprintf '\\nkatib-hydrate: training has ended\\n' >&3; : >kh.trained\ndeadline=$(($(date +%s) + 600))\nwhile [ -e kh.trained ] && [ \"$(date +%s)\" -le $deadline ]; do sleep 0.1; done\n[ -e kh.reported ] && exit 0\nwhy=$(cat kh.error 2>/dev/null); why=${why:-no answer from the collector in 600 s}\necho \"katib-hydrate: the metrics were not stored: $why\" | tee /dev/termination-log\nexit 1\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                env:
                  - name: KATIB_TRIAL_NAME
                    valueFrom:
                      fieldRef:
                        fieldPath: metadata.labels['katib.kubeflow.org/trial']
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
  name: a-name-that-leaves-no-room-for-a-12cq51j
  namespace: team
  labels:
    katib.kubeflow.org/metrics-collector-injection: disabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"12cq51j","changes":[["new","0/metadata/labels"],["add","0/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["add","3/spec/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/katib.kubeflow.org~1experiment","1foo9ry"],["add","1/katib.kubeflow.org~1trial","6sc472"],["add","1/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_TRIAL_NAME","1msh57o"],["new","5/metadata/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["new","4/initContainers"],["add","0/0:metrics-logger-and-collector","1vme12m"],["add","2/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3vvl6d"],["add","1/3","1pbubo6"],["set","5/metadata/labels/katib.kubeflow.org~1experiment","icqkq1","a-name-that-leaves-no-room-for-a-hash"],["set","8/metadata/name","icqkq1","a-name-that-leaves-no-room-for-a-hash"]]}'
spec:
  maxTrialCount: 6
  objective: {type: minimize, objectiveMetricName: loss, goal: 0}
  algorithm: {algorithmName: random}
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.01", max: "0.1"}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    retain: false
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
            labels:
              katib.kubeflow.org/experiment: a-name-that-leaves-no-room-for-a-12cq51j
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
              - name: trainer
                image: trainer:1
                command: [sh, -c, "rm -f /var/log/katib/metrics.log /var/log/katib/kh.*; mkfifo /var/log/katib/kh.pipe || exit\ntee -a /var/log/katib/metrics.log </var/log/katib/kh.pipe & exec 3>/var/log/katib/kh.pipe\n\"$@\" >&3 2>&3 3>&- & trainer=$! stopped=0\ntrap 'again=1 stopped=143; kill $trainer' TERM INT\nfor sig in HUP QUIT USR1 USR2; do trap \"again=1; kill -$sig $trainer\" $sig; done\nuntil again=; wait $trainer; code=$?; [ -z \"$again\" ]; do :; done\n[ $code = 0 ] && code=$stopped; [ $code = 0 ] || { sleep 1; exit $code; } # Lets tee catch up.\n# Ask the collector to report, and succeed only once it has.\ntrap 'exit 143' TERM INT; cd /var/log/katib || exit\nprintf '\\nkatib-hydrate: training has ended\\n' >&3; : >kh.trained\ndeadline=$(($(date +%s) + 600))\nwhile [ -e kh.trained ] && [ \"$(date +%s)\" -le $deadline ]; do sleep 0.1; done\n[ -e kh.reported ] && exit 0\nwhy=$(cat kh.error 2>/dev/null); why=${why:-no answer from the collector in 600 s}\necho \"katib-hydrate: the metrics were not stored: $why\" | tee /dev/termination-log\nexit 1\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                env:
                  - name: KATIB_TRIAL_NAME
                    valueFrom:
                      fieldRef:
                        fieldPath: metadata.labels['katib.kubeflow.org/trial']
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
            volumes:
              - name: metrics-volume
                emptyDir: {}
