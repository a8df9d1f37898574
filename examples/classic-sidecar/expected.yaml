apiVersion: v1
kind: Namespace
metadata:
  name: vision
  labels:
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: dropout
  namespace: vision
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"lyhdyf","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["new","2/annotations"],["add","0/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","2xi5xa"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_HYDRATE_ARG_2","1nn1ggt"],["move","0/value","3/command/2"],["add","3/command/2","z6ytga"],["add","1/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","10vilbr"],["add","1/3","1pbubo6"]]}'
spec:
  maxTrialCount: 12
  objective:
    type: maximize
    objectiveMetricName: accuracy
  algorithm:
    algorithmName: tpe
  earlyStopping:
    algorithmName: medianstop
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
              traffic.sidecar.istio.io/excludeOutboundPorts: "6789,6788"
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
                  - sh
                  - -c
                  - |
                    # katib-hydrate wrapper: runs the command that follows this script.
                    [ $# = 0 ] || trap 'exit 143' TERM INT

                    # ask_proxy METHOD PORT PATH calls the Istio proxy, with whichever client the image has.
                    ask_proxy() {
                      if command -v curl; then
                        curl -q -fs -m 2 --noproxy '*' -X "$1" "http://127.0.0.1:$2$3"
                      elif command -v wget && [ "$1" = GET ]; then
                        timeout 2 wget -qO- -t 1 -Y off "http://127.0.0.1:$2$3" 2>&1
                      elif command -v wget; then
                        timeout 2 wget -qO- -t 1 -Y off --post-data= "http://127.0.0.1:$2$3" 2>&1
                      elif command -v python3; then
                        python3 -c 'if True:
                          import http.client, sys
                          proxy = http.client.HTTPConnection("127.0.0.1", int(sys.argv[2]), timeout=2)
                          proxy.request(sys.argv[1], sys.argv[3])
                          sys.exit(proxy.getresponse().status != 200)' "$@" 2>&1
                      elif command -v bash; then
                        bash -ec '
                          exec 3<>"/dev/tcp/127.0.0.1/$2"
                          printf "%s\r\n" "$1 $3 HTTP/1.1" "Host: localhost" "Content-Length: 0" "" >&3
                          read -rt 2 _ code _ <&3
                          [ "$code" = 200 ]' bash "$@" 2>&1
                      else
                        echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2
                        return 127
                      fi >/dev/null
                    }

                    # Quit the proxy at the end.
                    trap 'ask_proxy POST 15020 /quitquitquit' EXIT

                    # Wait until the proxy is ready.
                    proxy_seconds=120
                    until ask_proxy GET 15021 /healthz/ready; do
                      if [ $? = 127 ] || [ "$proxy_seconds" = 0 ]; then
                        echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 120 s)' >&2
                        exit 1
                      fi
                      proxy_seconds=$((proxy_seconds - 1))
                      sleep 1
                    done

                    # await_stop_report CODE returns that code. After an early stop it first waits for Katib's collector
                    # to report and close its connection, for up to a minute: the collector ends soon after this shell.
                    await_stop_report() {
                      read -r own _ </proc/self/stat
                      [ "$(cat /var/log/katib/"$own".pid 2>/dev/null)" = early-stopped ] || return "$1"
                      polls=0 was_open=
                      while [ $((polls += 1)) -le 600 ]; do
                        case $(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null) in
                          *':1A85 0'[12]' '*) was_open=1 ;;
                          *':1A85 0'[4-6]' '*) break ;;
                          *) [ -z "$was_open" ] || break ;;
                        esac
                        sleep 0.1
                      done
                      return "$1"
                    }

                    # Katib's webhook appends the command to this script, as a call of this function.
                    katib_hydrate() {
                      "$@"
                      await_stop_report $?
                    }

                    # In a pod that the webhook leaves alone, the command arrives as arguments.
                    if [ $# != 0 ]; then
                      eval "set -- $*"

                      # Open a pipe for the command's pid and exit code.
                      pipe_keeper=$(: | { exec 5<&0; sleep 60 >/dev/null 2>&1 & echo $!; })
                      exec 5<"/proc/$pipe_keeper/fd/5"
                      exec 6>"/proc/$pipe_keeper/fd/5"
                      kill -KILL "$pipe_keeper"

                      # A shell has whatever it starts with & ignore INT and QUIT. So the command is started in the
                      # foreground, by a subshell that is then killed, which leaves this one free for signals.
                      {
                        (
                          read -r starter_pid _ </proc/self/stat
                          (
                            kill -KILL "$starter_pid"
                            trap : HUP INT QUIT TERM USR1 USR2
                            (
                              read -r command_pid _ </proc/self/stat
                              echo "$command_pid" >&6
                              exec 2>&7 5<&- 6>&- 7>&-
                              exec $(command -v setsid) "$@"
                            )
                            echo $? >&6
                          )
                          exit # Never reached. It keeps the shell from running both subshells as one.
                        )
                        exec 6>&-
                      } 7>&2 2>/dev/null
                      read -r trainer <&5

                      # Pass signals on to it, and wait for its end.
                      (trap '' HUP INT QUIT TERM USR1 USR2; read -r code <&5 || code=137; exit "$code") &
                      reader=$! waiting=1
                      for signal in HUP INT QUIT TERM USR1 USR2; do trap "waiting=1; kill -$signal $trainer 2>/dev/null" $signal; done
                      while [ -n "$waiting" ]; do # A signal ends the wait early.
                        waiting=
                        wait "$reader"
                        code=$?
                      done
                      exit "$code"
                    fi
                  - katib_hydrate
                  - sh
                  - -c
                  - '"$KATIB_HYDRATE_ARG_2"'
                env:
                  - name: KATIB_HYDRATE_ARG_2
                    value: for epoch in 1 2 3 4 5; do sleep 1; echo accuracy=${trialParameters.dropout}; done
