---
apiVersion: v1
kind: ConfigMap
metadata:
  name: prod-templates
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/data/job.yaml/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","2xi5xa"],["add","3/spec/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","vt92j1"],["add","1/3","1pbubo6"]]}'
data:
  notes.txt: left alone
  job.yaml: |-
    # Shared by all teams.

    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        metadata:
          annotations:
            sidecar.istio.io/nativeSidecar: "true"
            traffic.sidecar.istio.io/excludeOutboundPorts: "6789,6788"
        spec:
          restartPolicy: Never
          volumes:
            - {name: keys, secret: {secretName: keys, defaultMode: 0400}}
          containers:
            - name: trainer
              image: trainer:1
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
                - python
                - train.py
                - --note="${trialParameters.lr}" # quoted for Katib
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"w2wops","changes":[]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.conditions.#(type=="Complete")#|#(status=="True")#
    failureCondition: status.conditions.#(type=="Failed")#|#(status=="True")#
    configMap: {configMapName: templates, configMapNamespace: kubeflow, templatePath: job.yaml}
