apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tf-chief
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/tfReplicaSpecs/Chief/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/tfReplicaSpecs/Chief/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:tensorflow/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:tensorflow/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/tfReplicaSpecs/Chief/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:tensorflow/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: tensorflow
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: TFJob
      spec:
        tfReplicaSpecs:
          Chief:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
                  - name: tensorflow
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
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: tensorflow
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tf-workers
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/tfReplicaSpecs/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","3/spec/containers/0:tensorflow/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1ng157g"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: tensorflow
    trialParameters:
      - {name: lr, reference: lr}
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: TFJob
      spec:
        tfReplicaSpecs:
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: tensorflow
                    image: trainer:1
                    command: [sh, -c, "[ $# = 0 ] || trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkatib_hydrate() { \"$@\"; }\nif [ $# != 0 ]; then # Katib has not rewritten this command.\n  \"$@\" &\n  kh_pid=$!\n  trap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\n  until kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\n  exit \"$kh_status\"\nfi\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: pytorch
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/pytorchReplicaSpecs/Master/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:pytorch/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:pytorch/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:pytorch/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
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
          Master:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
                  - name: pytorch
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
          Worker:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: pytorch
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: xgboost
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/xgbReplicaSpecs/Master/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/xgbReplicaSpecs/Master/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:xgboost/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:xgboost/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/xgbReplicaSpecs/Master/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:xgboost/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: xgboost
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: XGBoostJob
      spec:
        xgbReplicaSpecs:
          Master:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
                  - name: xgboost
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
          Worker:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: xgboost
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: mpi-v1
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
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
      apiVersion: kubeflow.org/v1
      kind: MPIJob
      spec:
        mpiReplicaSpecs:
          Launcher:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: mpi-v2
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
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
    primaryPodLabels: {training.kubeflow.org/job-role: launcher}
    trialSpec:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      spec:
        mpiReplicaSpecs:
          Launcher:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: paddle
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/paddleReplicaSpecs/Master/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/paddleReplicaSpecs/Master/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:paddle/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:paddle/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/paddleReplicaSpecs/Master/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:paddle/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: paddle
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    successCondition: status.conditions.#(type=="Succeeded")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    primaryPodLabels: {training.kubeflow.org/job-role: master}
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: PaddleJob
      spec:
        paddleReplicaSpecs:
          Master:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
                  - name: paddle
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
          Worker:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: paddle
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: jax
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/jaxReplicaSpecs/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/jaxReplicaSpecs/Worker/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:jax/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:jax/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/jaxReplicaSpecs/Worker/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:jax/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec:
    collector:
      kind: Push
  trialTemplate:
    primaryContainerName: jax
    trialParameters:
      - {name: lr, reference: lr}
      - name: trialName
        reference: ${trialSpec.Name}
    successCondition: status.conditions.#(type=="Succeeded")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: JAXJob
      spec:
        jaxReplicaSpecs:
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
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
                  - name: jax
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: jobset
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/replicatedJobs/0:main/template/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","11/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/replicatedJobs/0:main/template/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","12/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/replicatedJobs/0:main/template/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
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
    successCondition: status.conditions.#(type=="Completed")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    trialSpec:
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      spec:
        replicatedJobs:
          - name: main
            template:
              spec:
                template:
                  metadata:
                    annotations:
                      sidecar.istio.io/nativeSidecar: "true"
                  spec:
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: ray
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/rayClusterSpec/headGroupSpec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","6/submitterPodTemplate/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.[@this].#(jobStatus=="SUCCEEDED")#
    failureCondition: status.[@this].#(jobStatus=="FAILED")#
    trialSpec:
      apiVersion: ray.io/v1
      kind: RayJob
      spec:
        entrypoint: python train.py
        rayClusterSpec:
          headGroupSpec:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
        submitterPodTemplate:
          metadata:
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: trainjob
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/runtimePatches"],["add","0/0:katib-hydrate.dev~1node","1oyvp9j"],["new","0/trainingRuntimeSpec/template/spec/replicatedJobs/0:node/template"],["new","0/spec"],["new","0/template"],["new","0/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","13/trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1ng157g"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: node
    trialParameters:
      - {name: lr, reference: lr}
    trialSpec:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec:
        runtimeRef: {name: torch}
        trainer:
          command: [sh, -c, "[ $# = 0 ] || trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkatib_hydrate() { \"$@\"; }\nif [ $# != 0 ]; then # Katib has not rewritten this command.\n  \"$@\" &\n  kh_pid=$!\n  trap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\n  until kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\n  exit \"$kh_status\"\nfi\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
        runtimePatches:
          - manager: katib-hydrate.dev/node
            trainingRuntimeSpec:
              template:
                spec:
                  replicatedJobs:
                    - name: node
                      template:
                        spec:
                          template:
                            metadata:
                              annotations:
                                sidecar.istio.io/nativeSidecar: "true"
                                traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: argo
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/podMetadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: main
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.[@this].#(phase=="Succeeded")#
    failureCondition: status.[@this].#(phase=="Failed")#
    trialSpec:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      spec:
        entrypoint: train
        templates:
          - name: train
            container:
              image: trainer:1
              command: [python, train.py, "--lr=${trialParameters.lr}"]
        podMetadata:
          annotations:
            sidecar.istio.io/nativeSidecar: "true"
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: step-train
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.conditions.#(type=="Succeeded")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    trialSpec:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
      spec:
        pipelineRef: {name: train}
        params:
          - name: lr
            value: ${trialParameters.lr}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: configured
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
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
    successCondition: status.conditions.#(type=="Succeeded")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    trialSpec:
      apiVersion: jobs.example/v1
      kind: Batch
      spec:
        template:
          metadata:
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
          spec:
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
