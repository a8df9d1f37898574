apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tf
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1g5uzvv","changes":[["new","0/spec/trialTemplate/trialSpec/spec/tfReplicaSpecs/Chief/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: TFJob
      spec:
        tfReplicaSpecs:
          Chief:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: xgboost
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1o35ohr","changes":[["new","0/spec/trialTemplate/trialSpec/spec/xgbReplicaSpecs/Master/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: XGBoostJob
      spec:
        xgbReplicaSpecs:
          Master:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: mpi
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"q0a6k9","changes":[["new","0/spec/trialTemplate/trialSpec/spec/mpiReplicaSpecs/Launcher/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","5/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: kubeflow.org/v2beta1
      kind: MPIJob
      spec:
        mpiReplicaSpecs:
          Launcher:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
          Worker:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: paddle
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1wkzpbk","changes":[["new","0/spec/trialTemplate/trialSpec/spec/paddleReplicaSpecs/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: PaddleJob
      spec:
        paddleReplicaSpecs:
          Worker:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: jax
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"16zdskd","changes":[["new","0/spec/trialTemplate/trialSpec/spec/jaxReplicaSpecs/Worker/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: JAXJob
      spec:
        jaxReplicaSpecs:
          Worker:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: jobset
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"v6spx0","changes":[["new","0/spec/trialTemplate/trialSpec/spec/replicatedJobs/0:main/template/spec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: jobset.x-k8s.io/v1alpha2
      kind: JobSet
      spec:
        replicatedJobs:
          - name: main
            template:
              spec:
                template:
                  metadata:
                    annotations:
                      sidecar.istio.io/nativeSidecar: "true"
                  spec:
                    containers:
                      - name: trainer
                        image: trainer:1
                        command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: ray
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"wk9ss1","changes":[["new","0/spec/trialTemplate/trialSpec/spec/rayClusterSpec/headGroupSpec/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"],["new","5/workerGroupSpecs/0:cpu/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: ray.io/v1
      kind: RayJob
      spec:
        entrypoint: python train.py ${trialParameters.lr}
        submissionMode: HTTPMode
        rayClusterSpec:
          headGroupSpec:
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
          workerGroupSpecs:
            - groupName: cpu
              template:
                metadata:
                  annotations:
                    sidecar.istio.io/nativeSidecar: "true"
                spec:
                  containers:
                    - name: trainer
                      image: trainer:1
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: trainer-2-2
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1t9qq33","changes":[["new","0/spec/trialTemplate/trialSpec/spec/runtimePatches"],["add","0/0:katib-hydrate.dev~1node","1oyvp9j"],["new","0/trainingRuntimeSpec/template/spec/replicatedJobs/0:node/template"],["new","0/spec"],["new","0/template"],["new","0/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: node
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec:
        runtimeRef: {name: torch}
        trainer:
          command: [python, train.py, "--lr=${trialParameters.lr}"]
        runtimePatches:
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: trainer-2-1
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"61z9rl","changes":[["add","0/spec/trialTemplate/trialSpec/spec/podTemplateOverrides/1","f63s9"],["new","0/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: node
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: trainer.kubeflow.org/v1alpha1
      kind: TrainJob
      spec:
        runtimeRef: {name: torch}
        podTemplateOverrides:
          - targetJobs: [{name: node}]
            spec: {serviceAccountName: trainer}
          - targetJobs:
              - name: node
            metadata:
              annotations:
                sidecar.istio.io/nativeSidecar: "true"
        trainer:
          command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: argo
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1p588fw","changes":[["new","0/spec/trialTemplate/trialSpec/spec/templates/0:train/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: main
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      spec:
        templates:
          - name: train
            container:
              command: [python, train.py, "--lr=${trialParameters.lr}"]
            metadata:
              annotations:
                sidecar.istio.io/nativeSidecar: "true"
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"b6wfbv","changes":[["new","0/spec/trialTemplate/trialSpec/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: step-train
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata:
        annotations:
          sidecar.istio.io/nativeSidecar: "true"
      spec:
        params:
          - name: lr
            value: ${trialParameters.lr}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: configured
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1s1qbgo","changes":[["new","0/spec/trialTemplate/trialSpec/spec/stages/0:one/template/metadata"],["new","0/annotations"],["add","0/sidecar.istio.io~1nativeSidecar","m39odh"]]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: jobs.example/v1
      kind: Batch
      spec:
        stages:
          - name: one
            template:
              metadata:
                annotations:
                  sidecar.istio.io/nativeSidecar: "true"
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: unknown
  namespace: team
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1jrwx1r","changes":[]}'
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  metricsCollectorSpec: {collector: {kind: Push}}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: lr, reference: lr}
    successCondition: status.done
    failureCondition: status.failure
    trialSpec:
      apiVersion: jobs.example/v1
      kind: Other
      spec:
        rate: ${trialParameters.lr}
