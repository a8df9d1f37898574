apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1kve4x2","changes":[["new","0/spec/trialTemplate/trialSpec/spec/template/metadata/labels"],["add","0/sidecar.istio.io~1inject","m39odh"],["drop","2/annotations/sidecar.istio.io~1inject","false"],["add","1/sidecar.istio.io~1nativeSidecar","1by65wu"],["add","1/proxy.istio.io~1config/holdApplicationUntilProxyStarts","lk2v39"],["append","2/traffic.sidecar.istio.io~1excludeOutboundPorts",",6789,6788"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_HYDRATE_ARG_2","1nn1ggt"],["move","0/value","3/args/0"],["add","3/args/0","z6ytga"],["add","2/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1dlm1fj"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  earlyStopping: {algorithmName: medianstop}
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
              status.sidecar.istio.io/port: "15099"
              traffic.sidecar.istio.io/excludeOutboundPorts: "5432,6789,6788"
              proxy.istio.io/config: |
                concurrency: 2 # enough for one trainer
                holdApplicationUntilProxyStarts: true
              sidecar.istio.io/nativeSidecar: "false"
            labels:
              sidecar.istio.io/inject: "true"
          spec:
            restartPolicy: OnFailure
            containers:
              - name: trainer
                image: trainer:1
                command: [sh, -c, "# katib-hydrate wrapper: runs the command that follows this script.\n\
                    [ $# = 0 ] || trap 'exit 143' TERM INT\n\
                    \n\
                    # ask_proxy METHOD PORT PATH calls the Istio proxy, with whichever client the image has.\n\
                    ask_proxy() {\n\
                    \  if command -v curl; then\n\
                    \    curl -q -fs -m 2 --noproxy '*' -X \"$1\" \"http://127.0.0.1:$2$3\"\n\
                    \  elif command -v wget && [ \"$1\" = GET ]; then\n\
                    \    timeout 2 wget -qO- -t 1 -Y off \"http://127.0.0.1:$2$3\" 2>&1\n\
                    \  elif command -v wget; then\n\
                    \    timeout 2 wget -qO- -t 1 -Y off --post-data= \"http://127.0.0.1:$2$3\" 2>&1\n\
                    \  elif command -v python3; then\n\
                    \    python3 -c 'if True:\n\
                    \      import http.client, sys\n\
                    \      proxy = http.client.HTTPConnection(\"127.0.0.1\", int(sys.argv[2]), timeout=2)\n\
                    \      proxy.request(sys.argv[1], sys.argv[3])\n\
                    \      sys.exit(proxy.getresponse().status != 200)' \"$@\" 2>&1\n\
                    \  elif command -v bash; then\n\
                    \    bash -ec '\n\
                    \      exec 3<>\"/dev/tcp/127.0.0.1/$2\"\n\
                    \      printf \"%s\\r\\n\" \"$1 $3 HTTP/1.1\" \"Host: localhost\" \"Content-Length: 0\" \"\" >&3\n\
                    \      read -rt 2 _ code _ <&3\n\
                    \      [ \"$code\" = 200 ]' bash \"$@\" 2>&1\n\
                    \  else\n\
                    \    echo 'katib-hydrate: this image has no curl, wget, python3 or bash to reach the Istio proxy with' >&2\n\
                    \    return 127\n\
                    \  fi >/dev/null\n\
                    }\n\
                    \n\
                    # Quit the proxy on success. After a failure, the next attempt needs it.\n\
                    trap '[ $? != 0 ] || ask_proxy POST 15099 /quitquitquit' EXIT\n\
                    \n\
                    # Wait until the proxy is ready.\n\
                    proxy_seconds=30\n\
                    until ask_proxy GET 15021 /healthz/ready; do\n\
                    \  if [ $? = 127 ] || [ \"$proxy_seconds\" = 0 ]; then\n\
                    \    echo 'katib-hydrate: gave up waiting for the Istio proxy to be ready (the limit is 30 s)' >&2\n\
                    \    break\n\
                    \  fi\n\
                    \  proxy_seconds=$((proxy_seconds - 1))\n\
                    \  sleep 1\n\
                    done\n\
                    \n\
                    # await_stop_report CODE returns that code. After an early stop it first waits for Katib's collector\n\
                    # to report and close its connection, for up to a minute: the collector ends soon after this shell.\n\
                    await_stop_report() {\n\
                    \  read -r own _ </proc/self/stat\n\
                    \  [ \"$(cat /var/log/katib/\"$own\".pid 2>/dev/null)\" = early-stopped ] || return \"$1\"\n\
                    \  polls=0 was_open=\n\
                    \  while [ $((polls += 1)) -le 600 ]; do\n\
                    \    case $(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null) in\n\
                    \      *':1A85 0'[12]' '*) was_open=1 ;;\n\
                    \      *':1A85 0'[4-6]' '*) break ;;\n\
                    \      *) [ -z \"$was_open\" ] || break ;;\n\
                    \    esac\n\
                    \    sleep 0.1\n\
                    \  done\n\
                    \  return \"$1\"\n\
                    }\n\
                    \n\
                    # Katib's webhook appends the command to this script, as a call of this function.\n\
                    katib_hydrate() {\n\
                    \  \"$@\"\n\
                    \  await_stop_report $?\n\
                    }\n\
                    \n\
                    # In a pod that the webhook leaves alone, the command arrives as arguments.\n\
                    if [ $# != 0 ]; then\n\
                    \  eval \"set -- $*\"\n\
                    \n\
                    \  # Open a pipe for the command's pid and exit code.\n\
                    \  pipe_keeper=$(: | { exec 5<&0; sleep 60 >/dev/null 2>&1 & echo $!; })\n\
                    \  exec 5<\"/proc/$pipe_keeper/fd/5\"\n\
                    \  exec 6>\"/proc/$pipe_keeper/fd/5\"\n\
                    \  kill -KILL \"$pipe_keeper\"\n\
                    \n\
                    \  # A shell has whatever it starts with & ignore INT and QUIT. So the command is started in the\n\
                    \  # foreground, by a subshell that is then killed, which leaves this one free for signals.\n\
                    \  {\n\
                    \    (\n\
                    \      read -r starter_pid _ </proc/self/stat\n\
                    \      (\n\
                    \        kill -KILL \"$starter_pid\"\n\
                    \        trap : HUP INT QUIT TERM USR1 USR2\n\
                    \        (\n\
                    \          read -r command_pid _ </proc/self/stat\n\
                    \          echo \"$command_pid\" >&6\n\
                    \          exec 2>&7 5<&- 6>&- 7>&-\n\
                    \          exec $(command -v setsid) \"$@\"\n\
                    \        )\n\
                    \        echo $? >&6\n\
                    \      )\n\
                    \      exit # Never reached. It keeps the shell from running both subshells as one.\n\
                    \    )\n\
                    \    exec 6>&-\n\
                    \  } 7>&2 2>/dev/null\n\
                    \  read -r trainer <&5\n\
                    \n\
                    \  # Pass signals on to it, and wait for its end.\n\
                    \  (trap '' HUP INT QUIT TERM USR1 USR2; read -r code <&5 || code=137; exit \"$code\") &\n\
                    \  reader=$! waiting=1\n\
                    \  for signal in HUP INT QUIT TERM USR1 USR2; do trap \"waiting=1; kill -$signal $trainer 2>/dev/null\" $signal; done\n\
                    \  while [ -n \"$waiting\" ]; do # A signal ends the wait early.\n\
                    \    waiting=\n\
                    \    wait \"$reader\"\n\
                    \    code=$?\n\
                    \  done\n\
                    \  exit \"$code\"\n\
                    fi\n", katib_hydrate, /bin/bash, -ec]
                args:
                  - '"$KATIB_HYDRATE_ARG_2"'
                env:
                  - name: KATIB_HYDRATE_ARG_2
                    value: |
                      cd /work # where the data is
                      exec python train.py --lr ${trialParameters.lr}
