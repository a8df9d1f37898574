# Written by `katib-hydrate lock`: what hydration added to each Experiment that may be live.
# Do not edit it. After a git conflict, run: katib-hydrate lock FILE -o FILE
# The numbered lines keep the entries of two branches apart, so that git can merge them.
apiVersion: katib-hydrate.dev/v1beta1
kind: KatibHydrateLock
metadata:
  name: katib-hydrate
  annotations:
    config.kubernetes.io/local-config: "true"
experiments:
  # 1
  # 2
  # 3
  - name: moved
    namespace: team
    source: lo60bm
    withDefaults: f38v47
    additions: |
      set job.spec.template.metadata.labels["sidecar.istio.io/inject"] "true"
      remove job.spec.template.metadata.annotations["sidecar.istio.io/inject"]
      set job.spec.template.metadata.annotations["proxy.istio.io/config"].holdApplicationUntilProxyStarts true
      set job.spec.template.metadata.annotations["traffic.sidecar.istio.io/excludeOutboundPorts"] {"$source":"job.spec.template.metadata.annotations[\"traffic.sidecar.istio.io/excludeOutboundPorts\"]","pieces":[[0,4],",6789"]}
      move job.spec.template.spec.initContainers[0] job.spec.template.spec.containers[1]
      set job.spec.template.spec.initContainers[0].restartPolicy "Always"
      insert job.spec.template.spec.containers[0].env[0] [{"name":"KATIB_HYDRATE_ARG_2"}]
      move job.spec.template.spec.containers[0].env[0].value job.spec.template.spec.containers[0].command[2]
      insert job.spec.template.spec.containers[0].command[2] ["\"$KATIB_HYDRATE_ARG_2\""]
      insert job.spec.template.spec.containers[0].env[1] [{"name":"KATIB_HYDRATE_ARG_3"}]
      move job.spec.template.spec.containers[0].env[1].value job.spec.template.spec.containers[0].command[3]
      insert job.spec.template.spec.containers[0].command[3] ["\"$KATIB_HYDRATE_ARG_3\""]
      insert job.spec.template.spec.containers[0].command[0] ["sh","-c",{"$script":"script-1j0pdcu"},"katib_hydrate"]
    checksum: obsh0p
  # 4
  # 5
  # 6
  # 7
  # 8
  # 9
  # 10
  - name: copied
    namespace: team
    source: 1e1pbvu
    withDefaults: jwqqck
    additions: |
      set job.spec.template.metadata.annotations["sidecar.istio.io/nativeSidecar"] "true"
      set job.spec.template.metadata.annotations["traffic.sidecar.istio.io/excludeOutboundPorts"] "6789"
      set spec.metricsCollectorSpec.collector.kind "Custom"
      set spec.metricsCollectorSpec.collector.customCollector {"name":"metrics-logger-and-collector","image":"ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0","command":["sh","-c",{"$script":"script-1vop2xt"},"katib_hydrate","./file-metricscollector"],"args":["-t=$(KATIB_TRIAL_NAME)","-m=loss","-s-db=katib-db-manager.kubeflow:6789","-path=/out/metrics.log","-format=TEXT"],"env":[{"name":"RUN","value":{"$source":"job.spec.template.spec.containers[0].env[0].value"}},{"name":"KATIB_TRIAL_NAME","valueFrom":{"fieldRef":{"fieldPath":"metadata.labels['katib.kubeflow.org/trial']"}}}],"resources":{"requests":{"cpu":"50m","memory":"10Mi","ephemeral-storage":"500Mi"},"limits":{"cpu":"500m","memory":"100Mi","ephemeral-storage":"5Gi"}},"volumeMounts":[{"name":"out","mountPath":"/out","subPathExpr":"$(RUN)"},{"name":"metrics-volume","mountPath":"/dev/shm"}]}
      set spec.metricsCollectorSpec.source.fileSystemPath.kind "Directory"
      set spec.metricsCollectorSpec.source.fileSystemPath.path "/katib-hydrate"
      insert job.spec.template.spec.containers[0].command[0] ["sh","-c",{"$script":"script-19x22s8"},"katib_hydrate"]
    checksum: 20u1ak
  # 11
  - name: adopted
    namespace: team
    source: 2ium7w
    withDefaults: 1cca89t
  # 12
  # 13
  # 14
  - name: marked
    namespace: team
    source: pwwex3
    withDefaults: try24a
    marked: true
    additions: |
      set spec.metricsCollectorSpec.collector {"kind":"Push"}
      insert spec.trialTemplate.trialParameters[1] [{"name":"trialName","reference":"${trialSpec.Name}"}]
      set job.spec.template.metadata {"annotations":{"sidecar.istio.io/nativeSidecar":"true","traffic.sidecar.istio.io/excludeOutboundPorts":"6789"}}
      set job.spec.template.spec.initContainers [{"name":"metrics-logger-and-collector","image":"ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0","restartPolicy":"Always","command":["sh","-c",{"$script":"script-aw3xnw"},"katib_hydrate","./file-metricscollector"],"args":["-t=${trialParameters.trialName}","-m=loss","-s-db=katib-db-manager.kubeflow:6789","-path=/var/log/katib/metrics.log","-format=TEXT"],"resources":{"requests":{"cpu":"50m","memory":"10Mi"},"limits":{"cpu":"500m","memory":"100Mi"}},"volumeMounts":[{"name":"metrics-volume","mountPath":"/var/log/katib"},{"name":"metrics-volume","mountPath":"/dev/shm"}]}]
      insert job.spec.template.spec.containers[0].command[0] ["sh","-c",{"$script":"script-18ohza1"},"katib_hydrate"]
      set job.spec.template.spec.containers[0].volumeMounts [{"name":"metrics-volume","mountPath":"/var/log/katib"}]
      set job.spec.template.spec.shareProcessNamespace true
      set job.spec.template.spec.volumes [{"name":"metrics-volume","emptyDir":{}}]
    checksum: xp0kjb
  # 15
  # 16
  # 17
  # 18
  - name: hashed-0j5s0mu
    namespace: team
    sourceName: hashed
    source: j5s0mu
    withDefaults: nie35b
    additions: |
      set metadata.labels["katib.kubeflow.org/metrics-collector-injection"] "disabled"
      insert spec.trialTemplate.trialParameters[1] [{"name":"trialName","reference":"${trialSpec.Name}"}]
      set job.spec.template.metadata.labels["katib.kubeflow.org/experiment"] "hashed"
      set job.spec.template.metadata.labels["katib.kubeflow.org/trial"] "${trialParameters.trialName}"
      set job.spec.template.metadata.labels["katib.kubeflow.org/webhooks"] "disabled"
      set job.spec.template.metadata.labels["katib.kubeflow.org/metrics-collector-injection"] "disabled"
      insert job.spec.template.spec.containers[0].env[0] [{"name":"KATIB_TRIAL_NAME","valueFrom":{"fieldRef":{"fieldPath":"metadata.labels['katib.kubeflow.org/trial']"}}}]
      set job.spec.template.metadata.annotations["sidecar.istio.io/nativeSidecar"] "true"
      set job.spec.template.metadata.annotations["traffic.sidecar.istio.io/excludeOutboundPorts"] "6789"
      set spec.metricsCollectorSpec.collector.kind "Push"
      set job.spec.template.spec.shareProcessNamespace true
      insert job.spec.template.spec.volumes[0] [{"name":"metrics-volume","emptyDir":{}}]
      insert job.spec.template.spec.containers[0].volumeMounts[0] [{"name":"metrics-volume","mountPath":"/var/log/katib"}]
      insert job.spec.template.spec.initContainers[0] [{"name":"metrics-logger-and-collector","image":"ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0","restartPolicy":"Always","command":["sh","-c",{"$script":"script-aw3xnw"},"katib_hydrate","./file-metricscollector"],"args":["-t=${trialParameters.trialName}","-m=loss","-s-db=katib-db-manager.kubeflow:6789","-path=/var/log/katib/metrics.log","-format=TEXT"],"resources":{"requests":{"cpu":"50m","memory":"10Mi"},"limits":{"cpu":"500m","memory":"100Mi"}},"volumeMounts":[{"name":"metrics-volume","mountPath":"/var/log/katib"},{"name":"metrics-volume","mountPath":"/dev/shm"}]}]
      insert job.spec.template.spec.containers[0].command[0] ["sh","-c",{"$script":"script-18ohza1"},"katib_hydrate"]
      set job.spec.template.metadata.labels["katib.kubeflow.org/experiment"] "hashed-0j5s0mu"
    checksum: q1bx4v
  # 19
  # 20
  - name: plain
    namespace: team
    source: 1ufft43
    withDefaults: x6hhkm
    additions: |
      set job.spec.template.metadata.annotations["sidecar.istio.io/nativeSidecar"] "true"
      set job.spec.template.metadata.annotations["traffic.sidecar.istio.io/excludeOutboundPorts"] "6789"
      set spec.metricsCollectorSpec.collector.kind "Push"
      set job.spec.template.spec.shareProcessNamespace true
      insert spec.trialTemplate.trialParameters[1] [{"name":"trialName","reference":"${trialSpec.Name}"}]
      insert job.spec.template.spec.volumes[0] [{"name":"metrics-volume","emptyDir":{}}]
      insert job.spec.template.spec.containers[0].volumeMounts[0] [{"name":"metrics-volume","mountPath":"/var/log/katib"}]
      insert job.spec.template.spec.initContainers[0] [{"name":"metrics-logger-and-collector","image":"ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0","restartPolicy":"Always","command":["sh","-c",{"$script":"script-aw3xnw"},"katib_hydrate","./file-metricscollector"],"args":["-t=${trialParameters.trialName}","-m=loss","-s-db=katib-db-manager.kubeflow:6789","-path=/var/log/katib/metrics.log","-format=TEXT"],"resources":{"requests":{"cpu":"50m","memory":"10Mi"},"limits":{"cpu":"500m","memory":"100Mi"}},"volumeMounts":[{"name":"metrics-volume","mountPath":"/var/log/katib"},{"name":"metrics-volume","mountPath":"/dev/shm"}]}]
      insert job.spec.template.spec.containers[0].command[0] ["sh","-c",{"$script":"script-18ohza1"},"katib_hydrate"]
    checksum: m2lntu
  # 21
  # 22
  # 23
  # 24
  # 25
  # 26
  # 27
  # 28
  # 29
  # 30
  # 31
  # 32
scripts:
  # 1
  # 2
  # 3
  # 4
  # 5
  script-19x22s8: |
    # katib-hydrate wrapper: runs the command that follows this script,
    # and succeeds only once the collector has stored its metrics.
    handover=/katib-hydrate/.handover

    # Run the command, and pass signals on to it.
    "$@" &
    trainer=$!
    stopped=
    trap 'waiting=1 stopped=1; kill $trainer' TERM INT
    for signal in HUP QUIT USR1 USR2; do
      trap "waiting=1; kill -$signal $trainer" $signal
    done
    waiting=1
    while [ -n "$waiting" ]; do # A signal ends the wait early.
      waiting=
      wait "$trainer"
      code=$?
    done

    # A command that failed, or was told to stop, has nothing to report.
    [ "$code" = 0 ] && [ -n "$stopped" ] && code=143
    if [ "$code" != 0 ]; then
      echo >"$handover.failed"
      exit "$code"
    fi

    # Ask the collector to report, and succeed only once it has.
    trap 'exit 143' TERM INT
    echo completed >/out/4194305.pid
    echo >"$handover.trained"
    deadline=$(($(date +%s) + 600))
    while [ -e "$handover.trained" ] && [ "$(date +%s)" -le "$deadline" ]; do
      sleep 0.1
    done
    [ -e "$handover.reported" ] && exit 0

    # No report was made: say why, and fail.
    why=$(cat "$handover.error" 2>/dev/null)
    [ -n "$why" ] || why='no answer from the collector in 600 s'
    echo "katib-hydrate: the metrics were not stored: $why" | tee /dev/termination-log
    exit 1
  # 6
  # 7
  # 8
  # 9
  # 10
  # 11
  # 12
  # 13
  # 14
  script-1vop2xt: |
    # katib-hydrate collector: once training has ended, runs Katib's collector,
    # which follows this script, until the metrics are stored.
    handover=/katib-hydrate/.handover
    trap 'exit 0' TERM

    # Whether the trainer's container is among the pod's processes.
    trainer_runs() {
      [ -e "$trainer" ] || trainer=$(grep -ls 'katib-hydrate wrappe[r]' /proc/[0-9]*/cmdline | head -n 1)
      [ -n "$trainer" ]
    }

    # Wait for it to start.
    polls=0
    until trainer_runs || [ -e "$handover.trained" ] || [ -e "$handover.failed" ]; do
      sleep 0.2
      polls=$((polls + 1))
      if [ "$polls" = 3000 ]; then
        echo 'katib-hydrate: the trainer has not started in 10 minutes' | tee -a /dev/termination-log
        exit 1
      fi
    done

    # Wait to be asked for the report.
    while sleep 0.2; do
      [ -e "$handover.reported" ] && exit 0
      trainer_runs || exit 0
      [ -e "$handover.trained" ] || continue

      # Katib's collector reports once a process has completed, so show it a made-up one.
      ln -sfn /proc/1 /dev/shm/4194305
      if HOST_PROC=/dev/shm "$@" -w=false 2>"$handover.log"; then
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
  # 15
  # 16
  # 17
  script-1j0pdcu: |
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

    # Katib's webhook appends the command to this script, as a call of this function.
    katib_hydrate() {
      "$@"
    }

    # In a pod that the webhook leaves alone, the command arrives as arguments.
    if [ $# != 0 ]; then
      eval "set -- $*"
      "$@" &
      trainer=$!
      trap 'waiting=1; kill $trainer' TERM INT
      for signal in HUP QUIT USR1 USR2; do
        trap "waiting=1; kill -$signal $trainer" $signal
      done
      waiting=1
      while [ -n "$waiting" ]; do # A signal ends the wait early.
        waiting=
        wait "$trainer"
        code=$?
      done
      exit "$code"
    fi
  # 18
  # 19
  # 20
  # 21
  # 22
  # 23
  # 24
  # 25
  # 26
  script-aw3xnw: |
    # katib-hydrate collector: once training has ended, runs Katib's collector,
    # which follows this script, until the metrics are stored.
    handover=/var/log/katib/.handover
    trap 'exit 0' TERM

    # Whether the trainer's container is among the pod's processes.
    trainer_runs() {
      [ -e "$trainer" ] || trainer=$(grep -ls 'katib-hydrate wrappe[r]' /proc/[0-9]*/cmdline | head -n 1)
      [ -n "$trainer" ]
    }

    # Wait for it to start.
    polls=0
    until trainer_runs || [ -e "$handover.trained" ] || [ -e "$handover.failed" ]; do
      sleep 0.2
      polls=$((polls + 1))
      if [ "$polls" = 300 ] && [ ! -e "$handover.late" ]; then
        echo 'katib-hydrate: the trainer has not started. If a webhook took restartPolicy off this' | tee -a /dev/termination-log
        echo 'katib-hydrate: init container, it never will: set collector.mode: container' | tee -a /dev/termination-log
        echo >"$handover.late"
        exit 1 # A sidecar is restarted, and an init container fails the pod.
      fi
    done

    # Wait to be asked for the report.
    while sleep 0.2; do
      # Leave with the trainer: the kubelet would take a second to stop this sidecar.
      [ -e "$handover.reported" ] && ! trainer_runs && exit 0
      [ -e "$handover.trained" ] || continue
      grep -qsx 'katib-hydrate: training has ended' /var/log/katib/metrics.log || continue

      # Katib's collector reports once a process has completed, so show it a made-up one.
      ln -sfn /proc/1 /dev/shm/4194305
      if HOST_PROC=/dev/shm "$@" -w=false 2>"$handover.log"; then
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
  # 27
  # 28
  # 29
  # 30
  script-18ohza1: |
    # katib-hydrate wrapper: runs the command that follows this script,
    # and succeeds only once the collector has stored its metrics.
    handover=/var/log/katib/.handover

    # Copy the output to the metrics file, through a pipe that reopening cannot truncate.
    mkfifo "$handover.pipe" || exit
    : >/var/log/katib/metrics.log
    tee -a /var/log/katib/metrics.log <"$handover.pipe" &
    exec 3>"$handover.pipe"

    # Run the command, and pass signals on to it.
    "$@" >&3 2>&3 3>&- &
    trainer=$!
    stopped=
    trap 'waiting=1 stopped=1; kill $trainer' TERM INT
    for signal in HUP QUIT USR1 USR2; do
      trap "waiting=1; kill -$signal $trainer" $signal
    done
    waiting=1
    while [ -n "$waiting" ]; do # A signal ends the wait early.
      waiting=
      wait "$trainer"
      code=$?
    done

    # A command that failed, or was told to stop, has nothing to report.
    [ "$code" = 0 ] && [ -n "$stopped" ] && code=143
    if [ "$code" != 0 ]; then
      sleep 1 # Lets its last words reach the log.
      echo >"$handover.failed"
      exit "$code"
    fi

    # Ask the collector to report, and succeed only once it has.
    trap 'exit 143' TERM INT
    printf '\nkatib-hydrate: training has ended\n' >&3
    echo completed >/var/log/katib/4194305.pid
    echo >"$handover.trained"
    deadline=$(($(date +%s) + 600))
    while [ -e "$handover.trained" ] && [ "$(date +%s)" -le "$deadline" ]; do
      sleep 0.1
    done
    [ -e "$handover.reported" ] && exit 0

    # No report was made: say why, and fail.
    why=$(cat "$handover.error" 2>/dev/null)
    [ -n "$why" ] || why='no answer from the collector in 600 s'
    echo "katib-hydrate: the metrics were not stored: $why" | tee /dev/termination-log
    exit 1
  # 31
  # 32
version: 2
