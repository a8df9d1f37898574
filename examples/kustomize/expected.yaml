apiVersion: v1
kind: Namespace
metadata:
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
  labels:
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  name: vision
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","758goi"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
  name: dropout
  namespace: vision
spec:
  algorithm:
    algorithmName: tpe
  maxTrialCount: 12
  metricsCollectorSpec:
    collector:
      kind: Push
  objective:
    objectiveMetricName: accuracy
    type: maximize
  parameters:
  - feasibleSpace:
      max: "0.5"
      min: "0.1"
    name: dropout
    parameterType: double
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
          spec:
            containers:
            - command:
              - sh
              - -c
              - |
                trap 'exit 143' TERM INT
                rm -f /katib-hydrate/succeeded
                : >/var/log/katib/metrics.log
                "$@" >>/var/log/katib/metrics.log 2>&1 &
                kh_pid=$!
                trap 'kh_term=1; kill "$kh_pid"' TERM INT
                { while kill -0 "$kh_pid" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log
                wait "$kh_pid"
                kh_status=$?
                if [ "$kh_status" = 0 ] && [ -z "$kh_term" ]; then
                  : >/katib-hydrate/succeeded
                fi
                exit "$kh_status"
              - katib_hydrate
              - echo
              - accuracy=${trialParameters.dropout}
              image: docker.io/library/busybox:1.37
              name: trainer
              volumeMounts:
              - mountPath: /var/log/katib
                name: metrics-volume
              - mountPath: /katib-hydrate
                name: katib-hydrate
            initContainers:
            - args:
              - -t
              - ${trialParameters.trialName}
              - -m
              - accuracy
              - -o-type
              - maximize
              - -s-db
              - katib-db-manager.kubeflow:6789
              - -path
              - /var/log/katib/metrics.log
              - -format
              - TEXT
              - -w
              - "false"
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
              image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
              imagePullPolicy: IfNotPresent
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
              name: metrics-logger-and-collector
              resources:
                limits:
                  cpu: 500m
                  ephemeral-storage: 5Gi
                  memory: 100Mi
                requests:
                  cpu: 50m
                  ephemeral-storage: 500Mi
                  memory: 10Mi
              restartPolicy: Always
              volumeMounts:
              - mountPath: /var/log/katib
                name: metrics-volume
              - mountPath: /katib-hydrate
                name: katib-hydrate
            restartPolicy: Never
            terminationGracePeriodSeconds: 60
            volumes:
            - emptyDir: {}
              name: metrics-volume
            - emptyDir: {}
              name: katib-hydrate
