# Under the policy, this Experiment runs in an Istio mesh as it is written.
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: stops-early
  namespace: research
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
