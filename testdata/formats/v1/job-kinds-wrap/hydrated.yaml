apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tf-chief
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/tfReplicaSpecs/Chief/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/tfReplicaSpecs/Chief/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:tensorflow/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:tensorflow/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/tfReplicaSpecs/Chief/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:tensorflow/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","3/spec/containers/0:tensorflow/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3iplr0"],["add","1/3","1pbubo6"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: tensorflow
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              spec:
                containers:
                  - name: tensorflow
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" &\nkh_pid=$!\ntrap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\nuntil kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tf-workers
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/tfReplicaSpecs/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","3/spec/containers/0:tensorflow/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","9k2m6c"],["add","1/3","1pbubo6"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: tensorflow
                    image: trainer:1
                    command: [sh, -c, "[ $# = 0 ] || trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkatib_hydrate() { \"$@\"; }\nif [ $# != 0 ]; then # Katib has not rewritten this command.\n  \"$@\" &\n  kh_pid=$!\n  trap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\n  until kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\n  exit \"$kh_status\"\nfi\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: pytorch
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/pytorchReplicaSpecs/Master/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:pytorch/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:pytorch/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/pytorchReplicaSpecs/Master/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:pytorch/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","3/spec/containers/0:pytorch/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3iplr0"],["add","1/3","1pbubo6"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: pytorch
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
          Worker:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              spec:
                containers:
                  - name: pytorch
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" &\nkh_pid=$!\ntrap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\nuntil kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: xgboost
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/xgbReplicaSpecs/Master/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/xgbReplicaSpecs/Master/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:xgboost/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:xgboost/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/xgbReplicaSpecs/Master/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:xgboost/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","3/spec/containers/0:xgboost/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3iplr0"],["add","1/3","1pbubo6"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: xgboost
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
          Worker:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              spec:
                containers:
                  - name: xgboost
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" &\nkh_pid=$!\ntrap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\nuntil kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: mpi-v1
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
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
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/mpiReplicaSpecs/Launcher/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
          Worker:
            replicas: 2
            restartPolicy: OnFailure
            template:
              metadata:
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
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
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/paddleReplicaSpecs/Master/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/paddleReplicaSpecs/Master/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:paddle/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:paddle/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/paddleReplicaSpecs/Master/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:paddle/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"],["new","7/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","3/spec/containers/0:paddle/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","3iplr0"],["add","1/3","1pbubo6"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: paddle
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
          Worker:
            replicas: 1
            restartPolicy: OnFailure
            template:
              metadata:
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              spec:
                containers:
                  - name: paddle
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" &\nkh_pid=$!\ntrap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\nuntil kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: jax
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/jaxReplicaSpecs/Worker/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","9/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/jaxReplicaSpecs/Worker/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:jax/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:jax/volumeMounts/1:katib-hydrate","1ntd7or"],["add","10/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/jaxReplicaSpecs/Worker/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:jax/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: jax
                    image: trainer:1
                    command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                    volumeMounts:
                      - name: metrics-volume
                        mountPath: /var/log/katib
                      - name: katib-hydrate
                        mountPath: /katib-hydrate
                  - name: metrics-logger-and-collector
                    image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                    imagePullPolicy: IfNotPresent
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: jobset
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/replicatedJobs/0:main/template/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","11/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/replicatedJobs/0:main/template/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","12/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/replicatedJobs/0:main/template/spec/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1wox44l"],["add","1/3","1pbubo6"]]}'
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
                    labels:
                      sidecar.istio.io/inject: "true"
                    annotations:
                      proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                      traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
                  spec:
                    containers:
                      - name: trainer
                        image: trainer:1
                        command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                        volumeMounts:
                          - name: metrics-volume
                            mountPath: /var/log/katib
                          - name: katib-hydrate
                            mountPath: /katib-hydrate
                      - name: metrics-logger-and-collector
                        image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                        imagePullPolicy: IfNotPresent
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: ray
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/rayClusterSpec/headGroupSpec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","6/submitterPodTemplate/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"]]}'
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
                labels:
                  sidecar.istio.io/inject: "true"
                annotations:
                  proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                  traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
        submitterPodTemplate:
          metadata:
            labels:
              sidecar.istio.io/inject: "true"
            annotations:
              proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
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
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/runtimePatches"],["add","0/0:katib-hydrate.dev~1node","1oyvp9j"],["new","0/trainingRuntimeSpec/template/spec/replicatedJobs/0:node/template"],["new","0/spec"],["new","0/template"],["new","0/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","13/trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","9k2m6c"],["add","1/3","1pbubo6"]]}'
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
          command: [sh, -c, "[ $# = 0 ] || trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkatib_hydrate() { \"$@\"; }\nif [ $# != 0 ]; then # Katib has not rewritten this command.\n  \"$@\" &\n  kh_pid=$!\n  trap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\n  until kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\n  exit \"$kh_status\"\nfi\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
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
                              labels:
                                sidecar.istio.io/inject: "true"
                              annotations:
                                proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                                traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: argo
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/podMetadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"]]}'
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
          labels:
            sidecar.istio.io/inject: "true"
          annotations:
            proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
            traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"]]}'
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
        labels:
          sidecar.istio.io/inject: "true"
        annotations:
          proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
          traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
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
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","pja1ha"],["add","1/3","1pbubo6"]]}'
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
            labels:
              sidecar.istio.io/inject: "true"
            annotations:
              proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
          spec:
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap 'kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
                volumeMounts:
                  - name: metrics-volume
                    mountPath: /var/log/katib
                  - name: katib-hydrate
                    mountPath: /katib-hydrate
              - name: metrics-logger-and-collector
                image: ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0
                imagePullPolicy: IfNotPresent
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
