apiVersion: v1
kind: Namespace
metadata:
  name: team
  labels:
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":2,"edition":2,"undo":false}'
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: katib-config
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":2,"edition":2,"undo":false}'
data:
  katib-config.yaml: |
    runtime:
      metricsCollectors:
        - kind: StdOut
          image: collector:1
          waitAllProcesses: false
      suggestions:
        - algorithmName: random
          image: suggestion:1
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: hashed-0i786a6
  namespace: team
  annotations:
    katib-hydrate.dev/set: names.hashSuffix=true
    katib-hydrate.dev/applied: '{"version":2,"edition":2,"undo":false,"source":"arlbov","name":"1i6rr4u"}'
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
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
          spec:
            restartPolicy: Never
            initContainers:
              - name: metrics-logger-and-collector
                image: collector:1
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
  name: in-edition-1
  namespace: team
  annotations:
    katib-hydrate.dev/set: edition=1
    katib-hydrate.dev/applied: '{"version":2,"edition":1,"undo":false,"source":"arlbov"}'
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
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
          spec:
            restartPolicy: Never
            initContainers:
              - name: metrics-logger-and-collector
                image: collector:1
                imagePullPolicy: IfNotPresent
                restartPolicy: Always
                command:
                  - sh
                  - -c
                  - |
                    trap 'kh_term=1' TERM
                    until [ -e /katib-hydrate/ended ] || [ -n "$kh_term" ]; do sleep 1; done
                    trap '' TERM
                    [ -e /katib-hydrate/succeeded ] || exit 0
                    echo 'katib-hydrate: the metrics of this trial were not reported' >/dev/termination-log
                    # Every attempt has to see the preStop hook alive, so all start now and wait for their turn.
                    for kh_delay in 0 5 10 20; do
                      "$@" >"/katib-hydrate/$kh_delay.log" 2>&1 &
                      kh_attempts="$kh_attempts $kh_delay:$!"
                      until grep -qs 'Trial Name' "/katib-hydrate/$kh_delay.log" || ! kill -0 $!; do sleep 0.2; done
                    done
                    sleep 1
                    for kh_attempt in $kh_attempts; do kill -STOP "${kh_attempt#*:}"; done
                    : >/katib-hydrate/scanned
                    for kh_attempt in $kh_attempts; do
                      kh_delay=${kh_attempt%:*} kh_pid=${kh_attempt#*:}
                      sleep "$kh_delay"
                      kill -CONT "$kh_pid"
                      wait "$kh_pid"
                      kh_status=$?
                      tail -n 20 "/katib-hydrate/$kh_delay.log"
                      if [ "$kh_status" = 0 ]; then : >/dev/termination-log; exit 0; fi
                    done
                    exit 1
                  - katib_hydrate
                  - ./file-metricscollector
                args:
                  - -t
                  - ${trialParameters.trialName}
                  - -m
                  - loss
                  - -o-type
                  - minimize
                  - -s-db
                  - katib-db-manager.kubeflow:6789
                  - -path
                  - /var/log/katib/metrics.log
                  - -format
                  - TEXT
                  - -w
                  - "false"
                lifecycle:
                  preStop:
                    exec:
                      command:
                        - sh
                        - -c
                        - |
                          [ -e /katib-hydrate/succeeded ] || exit 0
                          echo completed > /var/log/katib/$$.pid
                          : >/katib-hydrate/ended
                          until [ -e /katib-hydrate/scanned ]; do sleep 1; done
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
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
            volumes:
              - name: metrics-volume
                emptyDir: {}
              - name: katib-hydrate
                emptyDir: {}
            terminationGracePeriodSeconds: 60
