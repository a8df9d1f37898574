apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tf
  namespace: team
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
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
                    command: [python, train.py, "--lr=${trialParameters.lr}"]
          Worker:
            template:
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
              spec:
                containers:
                  - name: trainer
                    image: trainer:1
          workerGroupSpecs:
            - groupName: cpu
              template:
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: trainer-2-1
  namespace: team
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
        trainer:
          command: [python, train.py, "--lr=${trialParameters.lr}"]
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: argo
  namespace: team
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
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tekton
  namespace: team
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
