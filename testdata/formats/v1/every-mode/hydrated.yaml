apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: native-native
  namespace: team
  annotations:
    katib-hydrate.dev/istio: native
    katib-hydrate.dev/collector: native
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
  name: native-container
  namespace: team
  annotations:
    katib-hydrate.dev/istio: native
    katib-hydrate.dev/collector: container
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1j81ps6"],["add","1/3","1pbubo6"]]}'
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
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap 'kh_http 15020 /quitquitquit POST' EXIT\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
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
  name: native-webhook
  namespace: team
  annotations:
    katib-hydrate.dev/istio: native
    katib-hydrate.dev/collector: webhook
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","3/spec/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1imdmgr"],["add","1/3","1pbubo6"]]}'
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
          metadata:
            annotations:
              sidecar.istio.io/nativeSidecar: "true"
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "[ $# = 0 ] || trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap 'kh_http 15020 /quitquitquit POST' EXIT\nkatib_hydrate() { \"$@\"; }\nif [ $# != 0 ]; then # Katib has not rewritten this command.\n  \"$@\" &\n  kh_pid=$!\n  trap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\n  until kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\n  exit \"$kh_status\"\nfi\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: wrap-native
  namespace: team
  annotations:
    katib-hydrate.dev/istio: wrap
    katib-hydrate.dev/collector: native
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","zz2dz4"],["add","1/3","1pbubo6"]]}'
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
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            labels:
              sidecar.istio.io/inject: "true"
            annotations:
              proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
          spec:
            restartPolicy: Never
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
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap 'kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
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
  name: wrap-container
  namespace: team
  annotations:
    katib-hydrate.dev/istio: wrap
    katib-hydrate.dev/collector: container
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
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: wrap-webhook
  namespace: team
  annotations:
    katib-hydrate.dev/istio: wrap
    katib-hydrate.dev/collector: webhook
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","3/spec/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1t3wfxf"],["add","1/3","1pbubo6"]]}'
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
                command: [sh, -c, "[ $# = 0 ] || trap 'exit 143' TERM INT\nkh_http() { # PORT PATH [POST]\n  if command -v curl; then\n    curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} \"http://127.0.0.1:$1$2\"\n  elif command -v wget; then\n    timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} \"http://127.0.0.1:$1$2\" 2>&1\n  elif command -v python3; then\n    python3 -c 'import http.client as h, sys; c = h.HTTPConnection(\"127.0.0.1\", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  elif command -v bash; then\n    bash -c 'exec 3<>\"/dev/tcp/127.0.0.1/$1\" && printf \"%s\\r\\n\" \"$3 $2 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3 && read -rt 2 _ code _ <&3 && [ \"$code\" = 200 ]' _ \"$1\" \"$2\" \"${3:-GET}\" 2>&1\n  else\n    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n    return 127\n  fi >/dev/null\n}\ntrap 'kh_http 15020 /quitquitquit POST' EXIT\nkh_left=120\nuntil kh_http 15021 /healthz/ready; do\n  if [ $? = 127 ] || [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2\n    exit 1\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\nkatib_hydrate() { \"$@\"; }\nif [ $# != 0 ]; then # Katib has not rewritten this command.\n  \"$@\" &\n  kh_pid=$!\n  trap 'kh_term=1 kh_again=1; kill \"$kh_pid\"' TERM INT\n  until kh_again=; wait \"$kh_pid\"; kh_status=$?; [ -z \"$kh_again\" ]; do :; done\n  exit \"$kh_status\"\nfi\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: ambient-native
  namespace: team
  annotations:
    katib-hydrate.dev/istio: ambient
    katib-hydrate.dev/collector: native
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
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
  name: ambient-container
  namespace: team
  annotations:
    katib-hydrate.dev/istio: ambient
    katib-hydrate.dev/collector: container
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","or3lkh"],["add","1/3","1pbubo6"]]}'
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
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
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
  name: ambient-webhook
  namespace: team
  annotations:
    katib-hydrate.dev/istio: ambient
    katib-hydrate.dev/collector: webhook
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"]]}'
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
          metadata:
            labels:
              sidecar.istio.io/inject: "false"
              istio.io/dataplane-mode: ambient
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
  name: disabled-native
  namespace: team
  annotations:
    katib-hydrate.dev/istio: disabled
    katib-hydrate.dev/collector: native
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","1wswn2z"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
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
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            labels:
              sidecar.istio.io/inject: "false"
              istio.io/dataplane-mode: none
          spec:
            restartPolicy: Never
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
  name: disabled-container
  namespace: team
  annotations:
    katib-hydrate.dev/istio: disabled
    katib-hydrate.dev/collector: container
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","1wswn2z"],["new","7/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","or3lkh"],["add","1/3","1pbubo6"]]}'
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
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata:
            labels:
              sidecar.istio.io/inject: "false"
              istio.io/dataplane-mode: none
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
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
  name: disabled-webhook
  namespace: team
  annotations:
    katib-hydrate.dev/istio: disabled
    katib-hydrate.dev/collector: webhook
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","1wswn2z"]]}'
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
          metadata:
            labels:
              sidecar.istio.io/inject: "false"
              istio.io/dataplane-mode: none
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
  name: ignore-native
  namespace: team
  annotations:
    katib-hydrate.dev/istio: ignore
    katib-hydrate.dev/collector: native
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["new","3/trialTemplate/trialSpec/spec/template/spec/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/spec/initContainers"],["add","0/0:metrics-logger-and-collector","1wx5kj2"],["add","2/terminationGracePeriodSeconds","62ulh7"],["add","1/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1hrn8xx"],["add","1/3","1pbubo6"]]}'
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
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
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
  name: ignore-container
  namespace: team
  annotations:
    katib-hydrate.dev/istio: ignore
    katib-hydrate.dev/collector: container
    katib-hydrate.dev/applied: '{"version":1,"changes":[["new","0/spec/metricsCollectorSpec"],["new","0/collector"],["add","0/kind","c8gl9p"],["add","3/trialTemplate/trialSpec/spec/template/spec/shareProcessNamespace","lk2v39"],["new","1/volumes"],["add","0/0:metrics-volume","18fnviu"],["new","2/containers/0:trainer/volumeMounts"],["add","0/0:metrics-volume","yznfw7"],["add","4/volumes/1:katib-hydrate","c930k3"],["add","2/containers/0:trainer/volumeMounts/1:katib-hydrate","1ntd7or"],["add","8/trialParameters/1:trialName","6i67mw"],["add","2/trialSpec/spec/template/spec/containers/1:metrics-logger-and-collector","d7m17a"],["add","1/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","or3lkh"],["add","1/3","1pbubo6"]]}'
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
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "trap 'exit 143' TERM INT\nrm -f /katib-hydrate/succeeded\n: >/var/log/katib/metrics.log\n# The collector looks for this process only once.\necho $$$$ >/katib-hydrate/main\nkh_left=600\nuntil [ -e /katib-hydrate/scanned.$$$$ ]; do\n  if [ \"$kh_left\" = 0 ]; then\n    echo 'katib-hydrate: the metrics collector has not started' >&2\n    break\n  fi\n  kh_left=$$((kh_left - 1))\n  sleep 1\ndone\n\"$@\" >>/var/log/katib/metrics.log 2>&1 &\nkh_pid=$!\ntrap 'kh_term=1; kill \"$kh_pid\"' TERM INT\n{ while kill -0 \"$kh_pid\" 2>/dev/null; do cat; sleep 1; done; cat; } </var/log/katib/metrics.log\nwait \"$kh_pid\"\nkh_status=$?\nif [ \"$kh_status\" = 0 ] && [ -z \"$kh_term\" ]; then\n  : >/katib-hydrate/succeeded\n  echo completed > /var/log/katib/$$$$.pid\nfi\nexit \"$kh_status\"\n", katib_hydrate, python, train.py, "--lr=${trialParameters.lr}"]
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
  name: ignore-webhook
  namespace: team
  annotations:
    katib-hydrate.dev/istio: ignore
    katib-hydrate.dev/collector: webhook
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
