apiVersion: v1
kind: Namespace
metadata:
  name: research
  labels:
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["new","0/metadata/labels"],["add","0/istio-injection","1nkl4r8"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: katib-hydrate
  annotations:
    policy.katib-hydrate.dev/written: '{"reportTimeoutSeconds":600,"reportsDirectly":false,"otherCollectorImages":[],"hash":"13oqtjy"}'
    policy.katib-hydrate.dev/added-by: admissionPolicy
spec:
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchLabels:
        katib.kubeflow.org/metrics-collector-injection: enabled
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
  reinvocationPolicy: IfNeeded
  failurePolicy: Ignore
  variables:
    - name: reportTimeoutSeconds
      expression: "600"
    - name: reportsDirectly
      expression: "false"
    - name: otherCollectorImages
      expression: "[]"
    - name: trialName
      expression: |
        // Empty for a pod of no trial, and before Katib's webhook has run.
        object.metadata.?labels[?'katib.kubeflow.org/trial'].orValue('')
    - name: collectorIndex
      expression: |
        // Katib's own collector has no command, and the trial's name as its first flag.
        // Another build of it may have no shell, so its image has to be a known one.
        object.spec.containers.map(container,
          container.name in ['metrics-logger-and-collector', 'metrics-collector'] &&
          !has(container.command) &&
          container.?args[?1].orValue('') == variables.trialName &&
          (container.image.matches(r'(^|/)(file|tfevent)-metrics-collector([:@]|$)') ||
            container.image in variables.otherCollectorImages)
        ).indexOf(true)
    - name: trainerIndex
      expression: |
        // The container whose command the webhook has rewritten.
        object.spec.containers.map(container,
          container.?volumeMounts.orValue([]).exists(mount, mount.name == 'metrics-volume') &&
          container.?command.orValue([]) in [['sh', '-c'], ['bash', '-c']] &&
          container.?args[?0].orValue('').contains('&& echo completed > ')
        ).indexOf(true)
    - name: collector
      expression: object.spec.containers[variables.collectorIndex]
    - name: trainer
      expression: object.spec.containers[variables.trainerIndex]
    - name: getsHandover
      expression: |
        variables.collectorIndex >= 0 && variables.trainerIndex >= 0 &&
        // A second volume of that name, or mount at that path, would get the pod refused.
        !object.spec.volumes.exists(volume, volume.name == 'katib-hydrate') &&
        ![variables.trainer, variables.collector].exists(container,
          container.volumeMounts.exists(mount, mount.mountPath == '/katib-hydrate'))
    - name: metricsFolder
      expression: |
        variables.trainer.volumeMounts.filter(mount, mount.name == 'metrics-volume')[0].mountPath
    - name: readsEvents
      expression: variables.collector.name == 'metrics-collector'
    - name: flags
      expression: variables.collector.args.map(flag, string(flag))
    - name: firstStopFlag
      expression: |
        // The flags for early stopping come last.
        '-stop-rule' in variables.flags ? variables.flags.indexOf('-stop-rule') : size(variables.flags)
    - name: reportFlags
      expression: variables.flags.transformList(i, flag, i < variables.firstStopFlag, flag)
    - name: stopFlags
      expression: |
        // TensorFlow's collector has none of them, and would refuse to start.
        variables.flags.transformList(i, flag, i >= variables.firstStopFlag && !variables.readsEvents, flag)
    - name: katibScript
      expression: string(variables.trainer.args[0])
    - name: redirectIndex
      expression: |
        // Where Katib sends the output to its file. A wrapper from a template looks for that very file.
        variables.katibScript.contains('katib_hydrate()')
          ? -1
          : variables.katibScript.lastIndexOf(' 1>/var/log/katib/metrics.log 2>&1 ')
    - name: isInjected
      expression: object.metadata.?annotations[?'sidecar.istio.io/status'].hasValue()
    - name: classicProxyIndex
      expression: |
        variables.isInjected
          ? object.spec.containers.map(container, container.name == 'istio-proxy').indexOf(true)
          : -1
    - name: keepsClassicProxy
      expression: |
        // A command that quits the proxy has seen to its end. A native one would be started again,
        // and that can count against the job's backoffLimit.
        variables.classicProxyIndex >= 0 &&
        object.spec.containers.exists(container,
          container.name != 'istio-proxy' &&
          (container.?command.orValue([]) + container.?args.orValue([]))
            .exists(word, word.contains('/quitquitquit')))
    - name: movesProxy
      expression: variables.classicProxyIndex >= 0 && !variables.keepsClassicProxy
    - name: passesProxyBy
      expression: |
        // Once a proxy has quit, only the ports that pass it by get out.
        variables.getsHandover && variables.isInjected &&
        (variables.reportsDirectly || variables.keepsClassicProxy)
    - name: redirectorIndex
      expression: |
        // The init container that sends the pod's traffic to the proxy.
        object.spec.?initContainers.orValue([]).map(container, container.name == 'istio-init').indexOf(true)
    - name: portsExcludedSoFar
      expression: |
        variables.redirectorIndex >= 0
          ? object.spec.initContainers[variables.redirectorIndex].args.transformList(i, word,
              i > 0 && object.spec.initContainers[variables.redirectorIndex].args[i - 1] == '-o', string(word)
            ).join(',')
          : string(object.metadata.annotations[?'traffic.sidecar.istio.io/excludeOutboundPorts'].orValue(''))
    - name: excludedPorts
      expression: |
        // Those, and the ports of the database manager and the early-stopping service.
        ([variables.portsExcludedSoFar].filter(ports, ports != '') +
          variables.flags.transformList(i, address,
            i > 0 && variables.flags[i - 1] in ['-s-db', '-s-earlystop'],
            address.substring(address.lastIndexOf(':') + 1))
        ).join(',')
    - name: wrapperScript
      expression: |
        r"""# katib-hydrate wrapper: runs the command as Katib's webhook wrote it, which follows this
        # script and five settings, and succeeds only once the collector has stored its metrics.
        metrics_folder=$1 message_file=$2 collects_output=$3 has_stop_rules=$4 report_seconds=$5
        shift 5
        handover=/katib-hydrate/.handover
        trap 'exit 143' TERM INT

        # not_stored WHY fails the trial, and gives the cause in the log and the termination message.
        not_stored() {
          printf 'katib-hydrate: the metrics were not stored: %s\n' "$1" | tee "$message_file"
          true >"$handover.failed"
          exit $((code == 0 ? 74 : code))
        }
        cannot_write() { not_stored "cannot write $handover.*; its volume may be full"; }

        # After a restart, train again unless the metrics are already stored.
        [ -e "$handover.reported" ] && exit 0
        "$collects_output" && true >/var/log/katib/metrics.log
        rm -f "$handover".*

        # Fail at once if some of the output cannot reach its file.
        lost_output() { not_stored 'some output was lost: its file was removed, or its volume is full'; }
        check_output() {
          "$collects_output" || return 0
          [ /var/log/katib/metrics.log -ef "/proc/$output_copier/fd/1" ] || lost_output
        }
        trap lost_output PIPE
        read -r wrapper_pid _ </proc/self/stat

        # Copy the output to the metrics file and this log, through a pipe that reopening cannot truncate.
        if "$collects_output"; then
          { mkfifo "$handover.output" "$handover.output-copy" && true >/var/log/katib/metrics.log; } || cannot_write
          { (trap '' HUP INT QUIT TERM USR1 USR2; exec cat <"$handover.output-copy") & } >>/var/log/katib/metrics.log
          output_copier=$!
          (trap '' HUP INT QUIT TERM USR1 USR2; tee "$handover.output-copy" <"$handover.output"; kill -PIPE "$wrapper_pid" 2>/dev/null) &
          exec 3>"$handover.output"
        fi

        # children_of PID lists the children of a process.
        children_of() {
          for process in /proc/[0-9]*; do
            read -r pid details <"$process/stat" || continue
            case $details in *") "?" $1 "*) echo "$pid" ;; esac
          done 2>/dev/null
        }

        # Katib's shell passes no signal on. signal_commands SIGNAL sends one to whatever that shell is
        # running, and fails if there is nothing, or if a command has taken the place of that shell.
        signal_commands() {
          case $(cat "/proc/$trainer/cmdline") in *'&& echo completed > '*) ;; *) return 1 ;; esac
          child=
          for child in $(children_of "$trainer"); do kill -"$1" "$child"; done
          [ -n "$child" ]
        } 2>/dev/null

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
                exec $(command -v setsid) "$1" -c "trap 'exit 143' TERM INT; $3" 3>&-
              )
              echo $? >&6
            )
            exit # Never reached. It keeps the shell from running both subshells as one.
          )
          exec 6>&-
        } 7>&2 2>/dev/null
        read -r trainer <&5

        # When the stop rules are met, end the command as Katib would. Its script looks for this marker.
        if "$has_stop_rules"; then
          {
            until [ -e "$handover.stop" ]; do sleep 0.5; done
            echo early-stopped >"$metrics_folder/$trainer.pid"
            signal_commands TERM || kill "$trainer"
            sleep 60
            kill -STOP "$trainer" # So that it starts no further command.
            signal_commands KILL
            kill -KILL "$trainer"
          } >/dev/null 2>&1 3>&- &
          stopper=$!
        fi

        # Pass signals on to it, and wait for its end.
        (trap '' HUP INT QUIT TERM USR1 USR2; read -r code <&5 || code=137; exit "$code") &
        reader=$! waiting=1 told=
        for signal in TERM INT; do trap "waiting=1 told=1; kill -$signal $trainer; signal_commands $signal 2>/dev/null" $signal; done
        for signal in HUP QUIT USR1 USR2; do trap "waiting=1; kill -$signal $trainer; signal_commands $signal 2>/dev/null" $signal; done
        while [ -n "$waiting" ]; do # A signal ends the wait early.
          waiting=
          wait "$reader"
          code=$?
        done

        # A trial that was stopped early has metrics to report, however its command ended.
        "$has_stop_rules" && kill -KILL "$stopper" 2>/dev/null
        [ -e "$handover.stop" ] && code=0 told=

        # A command that failed, or was told to stop, has nothing to report.
        [ "$code" = 0 ] && [ -n "$told" ] && code=143
        check_output
        if [ "$code" != 0 ]; then
          sleep 1 # Lets its last words reach the log.
          true >"$handover.failed"
          exit "$code"
        fi

        # Ask the collector to report, and succeed only once it has.
        trap 'exit 143' TERM INT
        if "$collects_output"; then
          last_line="katib-hydrate: training has ended ($(cat /proc/sys/kernel/random/uuid))"
          echo "$last_line" >"$handover.last" || cannot_write
          (printf '\n%s\n' "$last_line" >&3)
        fi
        true >"$handover.trained" || cannot_write
        deadline=$(($(date +%s) + report_seconds))
        while [ -e "$handover.trained" ] && [ "$(date +%s)" -le "$deadline" ]; do
          check_output
          sleep 0.1
        done
        [ -e "$handover.reported" ] && exit 0
        why=$(cat "$handover.error" 2>/dev/null)
        [ -n "$why" ] || why="no answer from the collector in $report_seconds s"
        not_stored "$why"
        """
    - name: fileCollectorScript
      expression: |
        r"""# katib-hydrate collector: once training has ended, runs Katib's collector
        # until the metrics are stored.
        handover=/katib-hydrate/.handover
        trap 'show_output; exit 0' TERM
        # Katib's default filter stores nan as an empty value, on which a search stalls. A later -f beats this one.
        filter='([\w|-]+)\s*=\s*([+-]?(?:\d*\.)?\d+(?:[Ee][+-]?\d+)?)'

        # show_output prints the trainer's new output here, where Katib's UI and SDKs look for it.
        show_output() {
          [ -r "$KATIB_HYDRATE_PATH" ] || return
          [ -e "$handover.shown" ] || { true >"$handover.shown"; exec 3<"$KATIB_HYDRATE_PATH"; }
          cat <&3
        }
        rm -f "$handover.shown"

        # report FLAG... stores the metrics of a trial that ran to its end.
        report() {
          while [ "$1" != -t ]; do shift; done # Leave out the stop rules.
          # Katib's collector reports once a process has completed, so show it a made-up one.
          ln -sfn /proc/1 /dev/katib-hydrate/4194305
          echo completed >"$KATIB_HYDRATE_FOLDER"/4194305.pid
          HOST_PROC=/dev/katib-hydrate ./file-metricscollector -f "$filter" "$@" -w=false
        }

        # beside_decoy FLAG... starts Katib's collector, and shows it a shell with one child. It takes
        # those for the trainer: when the rules are met, it leaves a marker and ends the child.
        beside_decoy() {
          end_decoy
          (
            sleep 2147483647 &
            read -r own _ </proc/self/stat
            ln -s "/proc/$!" "/dev/katib-hydrate/$!"
            ln -s /proc/1 "/dev/katib-hydrate/$own"
            wait
            rm "/dev/katib-hydrate/$own"
          ) >/dev/null 2>&1 &
          decoy=$!
          until [ -e "/dev/katib-hydrate/$decoy" ]; do sleep 0.1; done
          HOST_PROC=/dev/katib-hydrate ./file-metricscollector -f "$filter" "$@" -w=false &
          watcher=$!
        }
        end_decoy() {
          [ -z "$decoy" ] || { kill -KILL "$watcher" "$decoy"; wait "$watcher" "$decoy"; } 2>/dev/null
          rm -f /dev/katib-hydrate/[0-9]*
          decoy=
        }

        # apply_rules FLAG... asks the wrapper to stop once the rules are met. This run has no database.
        apply_rules() {
          if [ ! -e "$handover.watched" ] && [ -e "$KATIB_HYDRATE_PATH" ]; then
            true >"$handover.watched"
            beside_decoy "$@" -s-db=unix:/dev/null 2>/dev/null
          fi
          [ -n "$decoy" ] || return
          if [ -e "$KATIB_HYDRATE_FOLDER/$decoy.pid" ]; then
            echo 'katib-hydrate: the stop rules are met'
            true >"$handover.stop"
            end_decoy
          elif ! kill -0 "$watcher" 2>/dev/null; then
            echo 'katib-hydrate: the stop rules no longer apply, perhaps because a metric was no number'
            end_decoy
          fi
        }
        rm -f "$handover.watched"

        # report_stop FLAG... stores the metrics, and marks the Trial as stopped. Its one rule is met by
        # any value. Katib's collector does not end after that, so its log has to tell.
        report_stop() {
          metric=$(printf %s "$2" | cut -d ';' -f 1)
          while [ "$1" = -stop-rule ]; do shift 2; done
          beside_decoy "$@" -stop-rule "$metric;Inf;less;0"
          while kill -0 "$watcher" 2>/dev/null && ! grep -q '^I[^]]*] Trial status is successfully updated$' "$handover.log"; do sleep 0.2; done
          end_decoy
          grep -q '^I[^]]*] Trial status is successfully updated$' "$handover.log"
        }

        # children_of PID lists the children of a process.
        children_of() {
          for process in /proc/[0-9]*; do
            read -r pid details <"$process/stat" || continue
            case $details in *") "?" $1 "*) echo "$pid" ;; esac
          done 2>/dev/null
        }

        # Wait to be asked for the report.
        while sleep 0.2; do
          show_output
          [ "$1" = -stop-rule ] && apply_rules "$@"
          # Leave once only the pod's pause process is left: the kubelet would take a second to stop this sidecar.
          "$KATIB_HYDRATE_MAY_LEAVE" && [ -e "$handover.reported" ] && [ "$(children_of 0 | wc -l)" -le 2 ] && exit 0
          [ -e "$handover.trained" ] || continue
          [ ! -e "$handover.last" ] || [ ! -r "$KATIB_HYDRATE_PATH" ] || grep -qsFf "$handover.last" "$KATIB_HYDRATE_PATH" || continue
          show_output
          end_decoy
          if [ -e "$handover.stop" ]; then how=report_stop; else how=report; fi
          if "$how" "$@" 2>"$handover.log"; then
            mv "$handover.trained" "$handover.reported"
            continue
          fi

          # Say what went wrong, and try again unless that cannot heal.
          grep -sv -m 1 '^[IW][0-9]' "$handover.log" | tee "$handover.error"
          if grep -qE 'Failed to collect logs|larger than max|^flag |: not found$' "$handover.error"; then
            rm "$handover.trained"
          else
            sleep 2
          fi
        done
        """
    - name: eventsCollectorScript
      expression: |
        r"""# katib-hydrate collector: once training has ended, runs Katib's collector
        # until the metrics are stored.
        handover=/katib-hydrate/.handover
        trap 'exit 0' TERM
        export TMPDIR=/katib-hydrate # TensorFlow needs one, and the root may be read-only.
        HANDOVER=$handover "$@" & # TensorFlow is slow to load.

        # children_of PID lists the children of a process.
        children_of() {
          for process in /proc/[0-9]*; do
            read -r pid details <"$process/stat" || continue
            case $details in *") "?" $1 "*) echo "$pid" ;; esac
          done 2>/dev/null
        }

        # Wait to be asked for the report.
        while sleep 0.2; do
          # Leave once only the pod's pause process is left: the kubelet would take a second to stop this sidecar.
          "$KATIB_HYDRATE_MAY_LEAVE" && [ -e "$handover.reported" ] && [ "$(children_of 0 | wc -l)" -le 2 ] && exit 0
          [ -e "$handover.trained" ] || continue
          if wait $!; then
            mv "$handover.trained" "$handover.reported"
            continue
          fi

          # Say what went wrong, and try again unless that cannot heal.
          grep -sv -m 1 '^[IW][0-9]' "$handover.log" | tee "$handover.error"
          if grep -qE 'Failed to collect logs|larger than max|^flag |: not found$' "$handover.error"; then
            rm "$handover.trained"
          else
            sleep 2
          fi
          HANDOVER=$handover "$@" & # TensorFlow is slow to load.
        done
        """
    - name: eventsProgram
      expression: |
        r"""import os, pns, runpy, sys, time

        def wait_for_training(*args, **kwargs):
            while not os.path.exists(os.environ["HANDOVER"] + ".trained"):
                time.sleep(0.1)

        def note_error(kind, error, _):
            with open(os.environ["HANDOVER"] + ".log", "w") as log:
                print(kind.__name__, *str(error).split(), file=log)

        pns.WaitMainProcesses = wait_for_training
        sys.excepthook = note_error
        runpy.run_path("main.py", run_name="__main__")
        """
    - name: reportSeconds
      expression: |
        // KubeRay calls a job Complete 300 s after it has ended, so all three tries of its submitter must fit in that.
        variables.trainer.?env.orValue([]).exists(variable, variable.name == 'RAY_JOB_SUBMISSION_ID')
          ? [variables.reportTimeoutSeconds, 55].min()
          : variables.reportTimeoutSeconds
    - name: trainerCommand
      expression: |
        [
          string(variables.trainer.command[0]), '-c', variables.wrapperScript, 'katib_hydrate',
          string(variables.metricsFolder),
          // Tekton reads its own results from the termination message.
          variables.trainer.terminationMessagePath.startsWith('/tekton/')
            ? '/dev/null'
            : string(variables.trainer.terminationMessagePath),
          string(variables.redirectIndex >= 0),
          string(size(variables.stopFlags) > 0),
          string(variables.reportSeconds),
          string(variables.trainer.command[0]), '-c'
        ]
    - name: trainerScript
      expression: |
        // Katib's own, but that the output goes to the wrapper's pipe.
        variables.redirectIndex < 0 ? variables.katibScript :
          variables.katibScript.substring(0, variables.redirectIndex) +
          ' 1>/katib-hydrate/.handover.output 2>&1 ' +
          variables.katibScript.substring(variables.redirectIndex + size(' 1>/var/log/katib/metrics.log 2>&1 '))
    - name: collectorCommand
      expression: |
        variables.readsEvents
          ? ['sh', '-c', variables.eventsCollectorScript, 'katib_hydrate', 'python', '-c', variables.eventsProgram]
          : ['sh', '-c', variables.fileCollectorScript, 'katib_hydrate']
    - name: collectorVariables
      expression: |
        [
          {'name': 'KATIB_HYDRATE_PATH', 'value': variables.flags[variables.flags.indexOf('-path') + 1]},
          {'name': 'KATIB_HYDRATE_FOLDER', 'value': string(variables.metricsFolder)},
          // A sidecar that leaves may be started again. Jobs count that under OnFailure, and training operators under ExitCode.
          {'name': 'KATIB_HYDRATE_MAY_LEAVE', 'value': string(
            object.spec.restartPolicy == 'Never' && !('training.kubeflow.org/job-name' in object.metadata.labels))}
        ]
    - name: isRestricted
      expression: namespaceObject.metadata.labels[?'pod-security.kubernetes.io/enforce'].orValue('') == 'restricted'
    - name: collectorContext
      expression: variables.collector.?securityContext.orValue({})
    - name: podContext
      expression: object.spec.?securityContext.orValue({})
    - name: trainerUser
      expression: variables.trainer.?securityContext.?runAsUser.orValue(0)
    - name: collectorNeedsUser
      expression: |
        // Katib's images run as root. Where that is forbidden, the kubelet starts them only as a named user.
        (variables.isRestricted ||
          variables.collectorContext.?runAsNonRoot.or(variables.podContext.?runAsNonRoot).orValue(false)) &&
        !has(variables.collectorContext.runAsUser) && !has(variables.podContext.runAsUser)
    - name: collectorNeedsSeccomp
      expression: |
        variables.isRestricted &&
        !has(variables.collectorContext.seccompProfile) && !has(variables.podContext.seccompProfile)
    - name: restrictions
      expression: |
        // As the trainer's user, the collector can read all that the trainer writes.
        {
          'allowPrivilegeEscalation': dyn(false),
          'capabilities': dyn({'drop': ['ALL']}),
          'runAsNonRoot': dyn(true),
          'runAsUser': dyn(variables.trainerUser > 0 ? variables.trainerUser : 65534),
          'seccompProfile': dyn({'type': 'RuntimeDefault'})
        }.transformMap(field, setting,
          field == 'runAsUser' ? variables.collectorNeedsUser :
          field == 'seccompProfile' ? variables.collectorNeedsSeccomp :
          variables.isRestricted,
          setting)
    - name: changes
      expression: |
        (variables.getsHandover ? ['collector'] : []) +
        (variables.movesProxy ? ['proxy'] : []) +
        (variables.passesProxyBy ? ['ports'] : [])
    - name: trainerPath
      expression: "'/spec/containers/' + string(variables.trainerIndex)"
    - name: collectorPath
      expression: "'/spec/containers/' + string(variables.collectorIndex)"
    - name: proxyPath
      expression: "'/spec/containers/' + string(variables.classicProxyIndex)"
    - name: collectorPathAfterProxy
      expression: |
        variables.movesProxy && variables.classicProxyIndex < variables.collectorIndex
          ? '/spec/containers/' + string(variables.collectorIndex - 1)
          : variables.collectorPath
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: |
          variables.trialName == '' || size(variables.changes) == 0 ? [] :

          // Say on the pod what was changed.
          (has(object.metadata.annotations) ? [] : [JSONPatch{op: 'add', path: '/metadata/annotations', value: {}}]) +
          [JSONPatch{op: 'add', path: '/metadata/annotations/katib-hydrate.dev~1policy', value: variables.changes.join(',')}] +
          (has(object.spec.initContainers) ? [] : [JSONPatch{op: 'add', path: '/spec/initContainers', value: []}]) +

          // Put a script in front of the trainer and of the collector, and give the two a volume to talk through.
          (!variables.getsHandover ? [] :
            [
              JSONPatch{op: 'add', path: '/spec/volumes/-', value: {'name': dyn('katib-hydrate'), 'emptyDir': dyn({})}},
              JSONPatch{op: 'add', path: variables.trainerPath + '/volumeMounts/-', value: {'name': 'katib-hydrate', 'mountPath': '/katib-hydrate'}},
              JSONPatch{op: 'add', path: variables.trainerPath + '/command', value: variables.trainerCommand},
              JSONPatch{op: 'add', path: variables.trainerPath + '/args', value: [variables.trainerScript]},
              JSONPatch{op: 'add', path: variables.collectorPath + '/volumeMounts/-', value: {'name': 'katib-hydrate', 'mountPath': '/katib-hydrate'}},
              JSONPatch{op: 'add', path: variables.collectorPath + '/volumeMounts/-', value: {'name': 'katib-hydrate', 'mountPath': '/dev/katib-hydrate'}},
              JSONPatch{op: 'add', path: variables.collectorPath + '/command', value: variables.collectorCommand},
              JSONPatch{op: 'add', path: variables.collectorPath + '/args', value: variables.stopFlags + variables.reportFlags}
            ] +
            (has(variables.collector.env) ? [] : [JSONPatch{op: 'add', path: variables.collectorPath + '/env', value: []}]) +
            variables.collectorVariables.map(variable, JSONPatch{op: 'add', path: variables.collectorPath + '/env/-', value: variable})) +

          // Restrict the collector, as far as Pod Security demands.
          (!variables.getsHandover || size(variables.restrictions) == 0 ? [] :
            (has(variables.collector.securityContext) ? [] : [JSONPatch{op: 'add', path: variables.collectorPath + '/securityContext', value: {}}]) +
            variables.restrictions.transformList(field, setting,
              JSONPatch{op: 'add', path: variables.collectorPath + '/securityContext/' + field, value: setting})) +

          // Let the report pass the proxy by. Istio's CNI plugin reads the annotation, and its init container the last -o.
          (!variables.passesProxyBy ? [] :
            [JSONPatch{op: 'add', path: '/metadata/annotations/traffic.sidecar.istio.io~1excludeOutboundPorts', value: variables.excludedPorts}] +
            (variables.redirectorIndex < 0 ? [] : ['-o', variables.excludedPorts]).map(word,
              JSONPatch{op: 'add', path: '/spec/initContainers/' + string(variables.redirectorIndex) + '/args/-', value: word})) +

          // As a native sidecar, a classic proxy is ready before the trainer starts, and stops after it.
          (!variables.movesProxy ? [] :
            (has(object.spec.containers[variables.classicProxyIndex].startupProbe) ? [] : [
              JSONPatch{op: 'add', path: variables.proxyPath + '/startupProbe', value: {'periodSeconds': 1, 'failureThreshold': 600}},
              JSONPatch{op: 'add', path: variables.proxyPath + '/startupProbe/httpGet', value: {'path': dyn('/healthz/ready'), 'port': dyn(15021)}}
            ]) +
            [
              JSONPatch{op: 'add', path: variables.proxyPath + '/restartPolicy', value: 'Always'},
              JSONPatch{op: 'move', from: variables.proxyPath, path: '/spec/initContainers/-'}
            ]) +

          // As a native sidecar, the collector is started again if it dies, and cannot keep the pod running.
          (!variables.getsHandover ? [] : [
            JSONPatch{op: 'add', path: variables.collectorPathAfterProxy + '/restartPolicy', value: 'Always'},
            JSONPatch{op: 'move', from: variables.collectorPathAfterProxy, path: '/spec/initContainers/-'}
          ])
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: katib-hydrate
  annotations:
    policy.katib-hydrate.dev/added-by: admissionPolicy
spec:
  policyName: katib-hydrate
---
# Under the policy, this Experiment runs in an Istio mesh as it is written.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: stops-early
  namespace: research
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"166aru4","changes":[]}'
spec:
  maxTrialCount: 12
  objective:
    type: minimize
    objectiveMetricName: loss
  algorithm:
    algorithmName: random
  earlyStopping:
    algorithmName: medianstop
    algorithmSettings:
      - {name: start_step, value: "2"}
  parameters:
    - name: lr
      parameterType: double
      feasibleSpace: {min: "0.001", max: "0.1"}
  trialTemplate:
    retain: true # Katib shows a stopped trial's metrics only then.
    primaryContainerName: trainer
    trialParameters:
      - name: lr
        reference: lr
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: docker.io/library/busybox:1.37
                command:
                  - sh
                  - -c # stands in for your training, which prints loss=VALUE at each step
                  - for step in 1 2 3 4 5; do echo loss=${trialParameters.lr}; sleep 1; done
