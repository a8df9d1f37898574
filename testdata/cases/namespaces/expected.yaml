---
apiVersion: v1
kind: Namespace
metadata:
  name: kubeflow
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-a
  labels:
    # from before the upgrade
    cost-centre: "0644"
    istio-injection: enabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/metadata/labels/cost-centre","1nf4hvv"],["add","1/istio-injection","1nkl4r8"],["drop","1/istio.io~1rev","old"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-canary
  labels:
    cost-centre: "0644"
    istio.io/rev: "1-29"
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/metadata/labels/cost-centre","1nf4hvv"],["drop","1/istio-injection","enabled"],["add","1/istio.io~1rev","1cr4bok"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-ambient
  labels:
    cost-centre: "0644"
    istio.io/dataplane-mode: ambient
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["add","0/metadata/labels/cost-centre","1nf4hvv"],["add","1/istio.io~1dataplane-mode","cq428b"],["drop","1/istio-injection","enabled"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: batch
  labels:
    istio-injection: disabled
    katib.kubeflow.org/metrics-collector-injection: enabled
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"changes":[["drop","0/metadata/labels/istio.io~1dataplane-mode","ambient"],["add","1/istio-injection","1j2lydh"],["add","1/katib.kubeflow.org~1metrics-collector-injection","1nkl4r8"]]}'
---
apiVersion: v1
kind: Namespace
metadata:
  name: istio-system
---
apiVersion: v1
kind: Namespace
metadata:
  name: other
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: in-katibs-own
  namespace: kubeflow
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"wy4kq2","changes":[]}'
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
kind: Experiment
metadata:
  name: tune
  namespace: team-a
  annotations:
    katib-hydrate.dev/applied: '{"version":3,"source":"1njnsn5","changes":[]}'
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
