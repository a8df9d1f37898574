apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: dropout
  namespace: vision
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","758goi"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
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
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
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
                  - echo # stands in for your training
                  - accuracy=${trialParameters.dropout}
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
            initContainers:
              - name: metrics-logger-and-collector
                image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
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
            volumes:
              - name: metrics-volume
                emptyDir: {}
              - name: katib-hydrate
                emptyDir: {}
            terminationGracePeriodSeconds: 60
          metadata:
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
  metricsCollectorSpec:
    collector:
      kind: Push
