import { experiment, namespace } from '../builders';
import {
  bundle,
  collector,
  controller,
  egress,
  inKubeflow,
  istiod,
  PROFILE,
  PROFILES_ONLY,
  pytorch,
  pytorchCrd,
  spec,
  STOPS,
  template,
  TRAIN_JOB,
  trainerCrd,
  withConfig,
  WRAP,
} from './parts';

export const CLUSTER_CASES = {
  'primary-container-missing': [[template({ primaryContainerName: 'other' }), [experiment()]]],
  'pod-cannot-start': [
    [undefined, 'OnFailure'].map((restartPolicy) => [experiment({ pod: { restartPolicy } })]),
    ['/log', '/out/log'].map((path) => spec(collector('File', { fileSystemPath: { path } }))),
  ],
  'no-primary-pod': [
    [{ role: 'a' }, { 'batch.kubernetes.io/job-completion-index': '0' }].map((primaryPodLabels) => [
      experiment({ jobSpec: { parallelism: 2 }, template: { primaryPodLabels } }),
    ]),
  ],
  'early-stopping-unsupported': [
    [spec({ ...STOPS, ...collector('TensorFlowEvent') }), spec({ ...STOPS, ...collector('File') })],
  ],
  'namespace-unlabelled': [
    [
      inKubeflow({ 'katib-metricscollector-injection': 'enabled' }),
      inKubeflow({ 'katib.kubeflow.org/metrics-collector-injection': 'enabled' }),
    ],
  ],
  'istio-disabled-in-namespace': [
    [WRAP, {}].map((config) =>
      withConfig([experiment(), namespace('team', { 'istio-injection': 'disabled' })], config),
    ),
  ],
  'database-unreachable': [
    [
      [experiment(), namespace(), PROFILES_ONLY],
      [experiment(), PROFILE, PROFILES_ONLY],
    ],
    [egress(53), egress(6789)],
    [6789, 15008].map((port) => [
      ...egress(port),
      ...['team', 'kubeflow'].map((name) =>
        namespace(name, { 'istio.io/dataplane-mode': 'ambient' }),
      ),
    ]),
  ],
  'version-too-old': [
    ['v0.17.0', 'v0.18.0'].map((tag) => [experiment(), controller(tag)]),
    [
      [experiment(), istiod('1.23.4')],
      [experiment(), istiod('1.23.4'), istiod('1.24.0')],
    ],
    [{ name: {} }, { restartPolicy: {} }].map((properties) => [
      ...pytorch({ Master: 1 }),
      pytorchCrd(properties),
    ]),
    ['podTemplateOverrides', 'runtimePatches'].map((field) => [
      ...template({ trialSpec: TRAIN_JOB, primaryContainerName: 'node' }),
      trainerCrd(field),
    ]),
  ],
  'placeholder-ca-bundle': [[bundle('\n'), bundle('-----BEGIN CERTIFICATE-----\n')]],
};
