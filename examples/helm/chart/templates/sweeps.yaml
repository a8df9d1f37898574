{{- range $name, $sweep := .Values.sweeps }}
---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  namespace: {{ $.Release.Namespace }}
  {{- with $sweep.hook }}
  annotations:
    helm.sh/hook: {{ . }}
  {{- end }}
spec:
  maxTrialCount: {{ $sweep.trials }}
  parallelTrialCount: 1
  objective: {type: minimize, objectiveMetricName: loss}
  algorithm: {algorithmName: random}
  parameters:
    - name: warmup
      parameterType: double
      feasibleSpace: {min: "0.01", max: "0.2"}
  trialTemplate:
    primaryContainerName: trainer
    trialParameters:
      - {name: warmup, reference: warmup}
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: trainer
                image: {{ $.Values.image }}
                command:
                  - echo # stands in for your training
                  - loss=${trialParameters.warmup}
{{- end }}
