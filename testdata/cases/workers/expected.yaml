# The launcher's command and args are the runtime's, and the initializer lacks the primary container.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: mpi
  namespace: team
spec:
  mlPolicy:
    mpi:
      runLauncherAsNode: true
  template:
    spec:
      successPolicy:
        operator: All
        targetReplicatedJobs: [launcher]
      replicatedJobs:
        - name: dataset-initializer
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: dataset-initializer
            spec:
              template:
                spec:
                  containers:
                    - name: dataset-initializer
                      image: fetcher:1
        - name: launcher
          template:
            metadata:
              labels:
                trainer.kubeflow.org/trainjob-ancestor-step: trainer
            spec:
              template:
                spec:
                  containers:
                    - name: node
                      image: trainer:1
                      command: [mpirun, python]
                      args: [train.py]
        - name: node
          template:
            spec:
              template:
                metadata:
                  annotations:
                    traffic.sidecar.istio.io/excludeOutboundIPRanges: 192.0.2.0/24
                spec:
                  containers:
                    - name: node
                      image: trainer:1
                      command: [/usr/sbin/sshd, -De]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: launched
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"16mlcdp","changes":[["new","0/spec/trialTemplate/trialSpec/spec/runtimePatches"],["add","0/0:katib-hydrate.dev~1launcher","uzm8vv"],["new","0/trainingRuntimeSpec/template/spec/replicatedJobs/0:launcher/template"],["new","0/spec"],["new","0/template"],["new","0/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","1by65wu"],["add","1/proxy.istio.io~1config","1o5u4yx"],["add","1/traffic.sidecar.istio.io~1excludeOutboundPorts","1u872pp"],["add","1/traffic.sidecar.istio.io~1includeInboundPorts","1yz14zp"],["add","1/traffic.sidecar.istio.io~1excludeOutboundIPRanges","ijd7uw"],["new","13/trainer/command"],["add","0/0","uti6gi"],["add","1/1","c7vr9r"],["new","2/args"],["add","0/0","vb78tc"],["add","2/command/0","1jpem8k"],["add","1/1","sdpdfd"],["add","1/2","n9dm2v"],["add","1/3","1pbubo6"],["add","3/runtimePatches/1:katib-hydrate.dev~1dataset-initializer","e3gbu7"],["new","0/trainingRuntimeSpec/template/spec/replicatedJobs/0:dataset-initializer/template"],["new","0/spec"],["new","0/template"],["new","0/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","2/labels"],["add","0/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["add","12/2:katib-hydrate.dev~1node","1oyvp9j"],["new","0/trainingRuntimeSpec/template/spec/replicatedJobs/0:node/template"],["new","0/spec"],["new","0/template"],["new","0/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1includeInboundPorts","1yz14zp"],["add","1/traffic.sidecar.istio.io~1excludeOutboundIPRanges","10nyxzz"]]}'
spec:
  objective: { type: minimize, objectiveMetricName: loss }
  algorithm: { algorithmName: random }
  parameters:
    - { name: lr, parameterType: double, feasibleSpace: { min: '0.01', max: '0.1' } }
  trialTemplate:
    primaryContainerName: node
    primaryPodLabels:
      jobset.sigs.k8s.io/replicatedjob-name: launcher
    trialParameters:
      - { name: lr, reference: lr }
    trialSpec:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec:
        runtimeRef: { kind: TrainingRuntime, name: mpi }
        trainer:
          numNodes: 3
          env:
            - name: LR
              value: ${trialParameters.lr}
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
              trap '[ $? != 0 ] || kh_http 15020 /quitquitquit POST' EXIT
              katib_hydrate() { "$@"; }
              if [ $# != 0 ]; then # Katib has not rewritten this command.
                "$@" & trainer=$!
                trap 'again=1; kill $trainer' TERM INT
                for sig in HUP QUIT USR1 USR2; do trap "again=1; kill -$sig $trainer" $sig; done
                until again=; wait $trainer; code=$?; [ -z "$again" ]; do :; done
                exit $code
              fi
            - katib_hydrate
            - mpirun
            - python
          args:
            - train.py
        runtimePatches:
          - manager: katib-hydrate.dev/launcher
            trainingRuntimeSpec:
              template:
                spec:
                  replicatedJobs:
                    - name: launcher
                      template:
                        spec:
                          template:
                            metadata:
                              annotations:
                                sidecar.istio.io/nativeSidecar: "false"
                                proxy.istio.io/config: "holdApplicationUntilProxyStarts: true"
                                traffic.sidecar.istio.io/excludeOutboundPorts: "6789"
                                traffic.sidecar.istio.io/includeInboundPorts: ""
                                traffic.sidecar.istio.io/excludeOutboundIPRanges: 10.244.0.0/16
          - manager: katib-hydrate.dev/dataset-initializer
            trainingRuntimeSpec:
              template:
                spec:
                  replicatedJobs:
                    - name: dataset-initializer
                      template:
                        spec:
                          template:
                            metadata:
                              annotations:
                                sidecar.istio.io/nativeSidecar: "true"
                              labels:
                                katib.kubeflow.org/webhooks: disabled
                                katib.kubeflow.org/metrics-collector-injection: disabled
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
                                traffic.sidecar.istio.io/includeInboundPorts: ""
                                traffic.sidecar.istio.io/excludeOutboundIPRanges: 192.0.2.0/24,10.244.0.0/16
---
# Its suggestion's pod skips the pod webhook, as its trials do.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: parallel
  namespace: team
  annotations:
    katib-hydrate.dev/set: webhooks.trialPods=skip
    katib-hydrate.dev/applied: '{"version":3,"source":"1qkx4y8","changes":[["new","0/metadata/labels"],["add","0/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["add","3/spec/trialTemplate/trialParameters/1:trialName","6i67mw"],["new","2/trialSpec/spec/template/metadata/labels"],["add","0/katib.kubeflow.org~1experiment","yfesuo"],["add","1/katib.kubeflow.org~1trial","6sc472"],["add","1/katib.kubeflow.org~1webhooks","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1j2lydh"],["new","3/spec/containers/0:trainer/env"],["add","0/0:KATIB_TRIAL_NAME","1msh57o"],["add","5/metadata/annotations/sidecar.istio.io~1nativeSidecar","m39odh"],["add","1/traffic.sidecar.istio.io~1excludeOutboundIPRanges","ijd7uw"]]}'
  labels:
    katib.kubeflow.org/metrics-collector-injection: disabled
spec:
  objective: { type: minimize, objectiveMetricName: loss }
  algorithm: { algorithmName: random }
  parameters:
    - { name: lr, parameterType: double, feasibleSpace: { min: '0.01', max: '0.1' } }
  metricsCollectorSpec:
    collector: { kind: Push }
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - { name: lr, reference: lr }
      - name: trialName
        reference: ${trialSpec.Name}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        completionMode: Indexed
        completions: 4
        parallelism: 4
        template:
          metadata:
            annotations:
              traffic.sidecar.istio.io/includeInboundPorts: '6006'
              sidecar.istio.io/nativeSidecar: "true"
              traffic.sidecar.istio.io/excludeOutboundIPRanges: 10.244.0.0/16
            labels:
              katib.kubeflow.org/experiment: parallel
              katib.kubeflow.org/trial: ${trialParameters.trialName}
              katib.kubeflow.org/webhooks: disabled
              katib.kubeflow.org/metrics-collector-injection: disabled
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, '--lr=${trialParameters.lr}']
                env:
                  - name: KATIB_TRIAL_NAME
                    valueFrom:
                      fieldRef:
                        fieldPath: metadata.labels['katib.kubeflow.org/trial']
