apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
  annotations:
    katib-hydrate.dev/skip: "true"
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
---
apiVersion: kubeflow.org/v1beta1
kind: Trial
metadata:
  name: tune-x7k2
  namespace: team
  labels:
    katib.kubeflow.org/experiment: tune
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/spec/runSpec/spec/template/metadata"],["new","0/labels"],["add","0/sidecar.istio.io~1inject","1by65wu"],["add","1/istio.io~1dataplane-mode","cq428b"],["add","3/spec/containers/0:trainer/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","1nd61jv"],["add","1/3","1pbubo6"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss, additionalMetricNames: [time]}
  earlyStoppingRules:
    - {name: loss, value: "0.5", comparison: greater, startStep: 2}
  primaryContainerName: trainer
  runSpec:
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
              command:
                - sh
                - -c
                - |
                  # katib-hydrate wrapper: runs the command that follows this script.
                  [ $# = 0 ] || trap 'exit 143' TERM INT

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
                - python train.py --lr 0.1
