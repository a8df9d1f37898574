apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"w3pxg5","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["set","7/metricsCollectorSpec/collector/kind","c8gl9p","TensorFlowEvent"],["add","3/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:suggestion-volume","1l46nsa"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:suggestion-volume","2wq038"],["add","4/volumes/1:metrics-volume","18fnviu"],["add","2/containers/0:trainer/volumeMounts/1:metrics-volume","1ql6wc7"],["add","4/volumes/2:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/2:katib-hydrate","1ntd7or"],["new","4/initContainers"],["add","0/0:metrics-collector","b415m9"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm:
    algorithmName: pbt
    algorithmSettings:
      - {name: suggestion_trial_dir, value: /checkpoints}
      - {name: n_population, value: "5"}
      - {name: truncation_threshold, value: "0.2"}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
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
              - name: metrics-collector
                image: ghcr.io/kubeflow/katib/tfevent-metrics-collector:v0.19.0
                restartPolicy: Always
                command:
                  - sh
                  - -c
                  - |
                    kh=/katib-hydrate/kh; rm -f $kh.*
                    trap 'echo "katib-hydrate: the metrics were not stored" >/dev/termination-log; : >$kh.trained' TERM
                    "$@" >/katib-hydrate/collector.log & # TensorFlow loads while the trainer runs.
                    while sleep 0.2; do
                      [ -e $kh.trained ] || continue
                      wait $! && : >/dev/termination-log && exit 0
                      grep -v -m 1 '^[IW][0-9]' /katib-hydrate/collector.log | tee $kh.error >>/dev/termination-log
                      # Only an unreachable database is worth another try.
                      if grep -qviE 'unavailable|deadline|connect|dial' $kh.error; then exit 1; else sleep 2; fi
                      "$@" >/katib-hydrate/collector.log & # TensorFlow loads while the trainer runs.
                    done
                  - katib_hydrate
                  - python
                  - -c
                  - |
                    import os, pns, runpy, sys, time
                    def wait(*args, **kwargs):
                        while not os.path.exists("/katib-hydrate/kh.trained"): time.sleep(0.1)
                    pns.WaitMainProcesses = wait
                    sys.excepthook = lambda kind, error, _: print(kind.__name__, *str(error).split())
                    runpy.run_path("main.py", run_name="__main__")
                args:
                  - -t=${trialParameters.trialName}
                  - -m=loss
                  - -s-db=katib-db-manager.kubeflow:6789
                  - -path=/var/log/katib/tfevent/
                resources:
                  requests:
                    cpu: 50m
                    memory: 10Mi
                    ephemeral-storage: 500Mi
                  limits:
                    cpu: 500m
                    memory: 1Gi
                    ephemeral-storage: 5Gi
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib/tfevent/
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
            containers:
              - name: trainer
                image: trainer:1
                args: ["--lr=${trialParameters.lr}"]
                volumeMounts:
                  - name: suggestion-volume
                    mountPath: /checkpoints
                    subPath: tune/${trialParameters.trialName}
                  - name: metrics-volume
                    mountPath: /var/log/katib/tfevent/
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
            volumes:
              - name: suggestion-volume
                persistentVolumeClaim:
                  claimName: tune-pbt
              - name: metrics-volume
                emptyDir: {}
              - name: katib-hydrate
                emptyDir: {}
