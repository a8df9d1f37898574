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
---
# Its suggestion's pod skips the pod webhook, as its trials do.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: parallel
  namespace: team
  annotations:
    katib-hydrate.dev/set: webhooks.trialPods=skip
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
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: trainer:1
                command: [python, train.py, '--lr=${trialParameters.lr}']
