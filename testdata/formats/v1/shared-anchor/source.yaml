apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune
  namespace: team
spec:
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - {name: lr, parameterType: double, feasibleSpace: {min: "0.01", max: "0.1"}}
  trialTemplate:
    primaryContainerName: pytorch
    trialParameters:
      - {name: lr, reference: lr}
    trialSpec:
      apiVersion: kubeflow.org/v1
      kind: PyTorchJob
      spec:
        pytorchReplicaSpecs:
          Master: &replica
            restartPolicy: Never
            template:
              spec:
                containers:
                  - name: pytorch
                    image: trainer:1
                    command:
                      - python
                      - train.py
                      - --lr=${trialParameters.lr}
                volumes:
                  - {name: keys, secret: {secretName: keys, defaultMode: 0400}}
          Worker:
            <<: *replica
            replicas: 2
