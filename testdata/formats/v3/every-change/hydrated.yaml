apiVersion: v1
kind: Namespace
metadata:
  name: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/metadata/labels/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"],["drop","1/istio.io~1rev","canary"]],"emptyAnnotations":true}'
  labels:
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: changes
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"r3q0ld","changes":[["spell","0/spec/trialTemplate/trialSpec/spec/template/metadata/annotations/proxy.istio.io~1config","8mu2a0",33,34,"F"],["fill","2/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["drop","2/annotations/sidecar.istio.io~1inject","false"],["set","1/proxy.istio.io~1config/holdApplicationUntilProxyStarts","lk2v39",false],["append","2/traffic.sidecar.istio.io~1excludeOutboundPorts",",6789"],["new","3/spec/initContainers"],["move","0/0:helper","2/containers/0:helper"],["add","0/restartPolicy","h8zche"],["new","3/containers/0:trainer/command"],["add","0/0","c7vr9r"],["add","1/1","vb78tc"],["new","2/env"],["add","0/0:KATIB_HYDRATE_ARG_2","1nn1ggt"],["move","0/value","3/args/0"],["add","3/args/0","z6ytga"],["add","2/env/1:KATIB_HYDRATE_ARG_3","itde5y"],["move","0/value","3/args/1"],["add","3/args/1","v94crr"],["set","1/2","1wouf4z",""],["add","2/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1ki6tzc"],["add","1/3","1pbubo6"]]}'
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
              traffic.sidecar.istio.io/excludeOutboundPorts: "5432,6789"
              proxy.istio.io/config: |
                holdApplicationUntilProxyStarts: true
          spec:
            restartPolicy: Never
            initContainers:
              - name: helper
                image: helper:1
                command: [serve]
                restartPolicy: Always
            containers:
              - name: trainer
                image: trainer:1
                command:
                  - sh
                  - -c
                  - |
                    [ $# = 0 ] || trap 'exit 143' TERM INT
                    kh_http() { # PORT PATH [POST]
                      if command -v curl; then
                        curl -q -fs -m 2 --noproxy '*' ${3:+-XPOST} "http://127.0.0.1:$1$2"
                      elif command -v wget; then
                        timeout 2 wget -qO- -t 1 -Y off ${3:+--post-data=} "http://127.0.0.1:$1$2" 2>&1
                      elif command -v python3; then
                        python3 -c 'import http.client as h, sys; c = h.HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=2); c.request(sys.argv[3], sys.argv[2]); sys.exit(c.getresponse().status != 200)' "$1" "$2" "${3:-GET}" 2>&1
                      elif command -v bash; then
                        bash -c 'exec 3<>"/dev/tcp/127.0.0.1/$1" && printf "%s\r\n" "$3 $2 HTTP/1.1" "Host: localhost" "Content-Length: 0" "" >&3 && read -rt 2 _ code _ <&3 && [ "$code" = 200 ]' _ "$1" "$2" "${3:-GET}" 2>&1
                      else
                        echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2
                        return 127
                      fi >/dev/null
                    }
                    trap 'kh_http 15020 /quitquitquit POST' EXIT
                    kh_left=120
                    until kh_http 15021 /healthz/ready; do
                      if [ $? = 127 ] || [ "$kh_left" = 0 ]; then
                        echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2
                        exit 1
                      fi
                      kh_left=$((kh_left - 1))
                      sleep 1
                    done
                    katib_hydrate() { "$@"; }
                    if [ $# != 0 ]; then # Katib has not rewritten this command.
                      eval "set -- $*"
                      "$@" & trainer=$!
                      trap 'again=1; kill $trainer' TERM INT
                      for sig in HUP QUIT USR1 USR2; do trap "again=1; kill -$sig $trainer" $sig; done
                      until again=; wait $trainer; code=$?; [ -z "$again" ]; do :; done
                      exit $code
                    fi
                  - katib_hydrate
                  - python
                  - train.py
                args: ["\"$KATIB_HYDRATE_ARG_2\"", "\"$KATIB_HYDRATE_ARG_3\"", "''"]
                env:
                  - name: KATIB_HYDRATE_ARG_2
                    value: "--lr=${trialParameters.lr}"
                  - name: KATIB_HYDRATE_ARG_3
                    value: "two words"
