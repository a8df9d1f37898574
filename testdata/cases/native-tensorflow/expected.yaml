apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["set","7/metricsCollectorSpec/collector/kind","c8gl9p","TensorFlowEvent"],["add","3/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/volumes"],["add","0/0:suggestion-volume","1l46nsa"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:suggestion-volume","2wq038"],["add","4/volumes/1:metrics-volume","18fnviu"],["add","2/containers/0:trainer/volumeMounts/1:metrics-volume","1ql6wc7"],["add","4/volumes/2:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/2:katib-hydrate","1ntd7or"],["new","4/initContainers"],["add","0/0:metrics-collector","xc8ezc"],["add","2/terminationGracePeriodSeconds","vywipa"]]}'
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
          spec:
            restartPolicy: Never
            initContainers:
              - name: metrics-collector
                image: ghcr.io/kubeflow/katib/tfevent-metrics-collector:v0.19.0
                imagePullPolicy: IfNotPresent
                restartPolicy: Always
                command:
                  - sh
                  - -c
                  - |
                    trap 'kh_term=1' TERM
                    until [ -n "$kh_term" ]; do sleep 1; done
                    trap '' TERM
                    echo 'katib-hydrate: the metrics of this trial were not reported' >/dev/termination-log
                    for kh_delay in 0 5 10 20; do
                      sleep "$kh_delay"
                      if "$@"; then : >/dev/termination-log; exit 0; fi
                    done
                    exit 1
                  - katib_hydrate
                  - python
                  - -c
                  - |
                    import pns, runpy
                    pns.WaitMainProcesses = lambda *a, **k: None
                    runpy.run_path("main.py", run_name="__main__")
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
                  - /var/log/katib/tfevent/
                  - -w
                  - "false"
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
            terminationGracePeriodSeconds: 120
