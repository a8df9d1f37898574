import { configMap, experiment, katibConfig, namespace } from '../builders';
import { toYaml } from '../second-reader';
import { collector, filtered, pytorch, remedies, spec, STOPS, template } from './parts';

const metric = (objectiveMetricName, more = {}) =>
  spec({ objective: { type: 'minimize', objectiveMetricName }, ...more });
const setting = (name) =>
  spec({ algorithm: { algorithmName: 'random', algorithmSettings: [{ name, value: '1' }] } });
const hyperband = (eta, maxTrialCount) => {
  const settings = { resource_name: 'lr', r_l: '9', eta };
  const algorithmSettings = Object.entries(settings).map(([name, value]) => ({ name, value }));
  const algorithm = { algorithmName: 'hyperband', algorithmSettings };
  return spec({ algorithm, parallelTrialCount: 9, maxTrialCount });
};
const CHECKPOINTING = {
  algorithmName: 'own',
  algorithmSettings: [{ name: 'suggestion_trial_dir', value: '/saved' }],
};
const config = (text) => configMap('katib-config', { 'katib-config.yaml': text });
const watching = (...trialResources) =>
  config(toYaml({ init: { controller: { trialResources } } }));
const twins = (first, second) => [
  experiment({ metadata: first }),
  experiment({ metadata: { namespace: 'other', ...second } }),
];

export const SWEEP_CASES = {
  'api-version-unserved': [
    [[{ ...experiment(), apiVersion: 'kubeflow.org/v1alpha3' }], [experiment()]],
  ],
  'invalid-metadata': [[1, '1'].map((run) => [experiment({ metadata: { labels: { run } } })])],
  'kind-misspelt': [
    { kind: 'experiment' },
    { kind: 'Experiments' },
    { kind: 'Ｅｘｐｅｒｉｍｅｎｔ' },
    { apiVersion: 'katib.kubeflow.org/v1beta1' },
    { apiVersion: 'katib-hydrate.dev/v1beta1', kind: 'KatibHydrateLocks' },
  ].map((head) => [[namespace(), { ...experiment(), ...head }], [experiment()]]),
  'unknown-field': [[spec({ maxTrials: 5 }), spec({ maxTrialCount: 5 })]],
  'katib-config-unreadable': [
    [[config('runtime: [\n- a')], [config('runtime: {}')]],
    ['false', false].map((waitAllProcesses) => [
      katibConfig({ metricsCollectors: [{ kind: 'File', image: 'a', waitAllProcesses }] }),
    ]),
  ],
  'suggestion-refused': [[setting('seed'), setting('random_state')]],
  'hyperband-stops-short': remedies(hyperband('3', 9), {
    'another algorithm': spec(STOPS),
    'promote once': hyperband('9', 10),
  }),
  'condition-never-holds': [
    ['status.failed>0', 'status.[@this].#(failed>0)#'].map((failureCondition) =>
      template({ failureCondition }),
    ),
  ],
  'metric-never-matches': remedies(metric('val/loss'), {
    'Rename the metric': metric('val_loss'),
    'whose first group': metric(
      'val/loss',
      collector('StdOut', { filter: { metricsFormat: ['([\\w/]+)=(\\S+)'] } }),
    ),
  }),
  'filter-cuts-exponent': [[filtered('(\\w+)=([\\d.]+)'), filtered('(\\w+)=([\\d.e-]+)')]],
  'pod-cannot-start': [
    [undefined, 'FromVolume'].map((resumePolicy) =>
      spec({ resumePolicy, algorithm: CHECKPOINTING }),
    ),
  ],
  'failure-is-retried': [
    [undefined, 1].map((backoffLimit) => [
      experiment({ spec: { maxFailedTrialCount: 2 }, jobSpec: { backoffLimit } }),
    ]),
  ],
  'kind-not-watched': [
    [watching('Job.v1.batch'), watching('PyTorchJob.v1.kubeflow.org')].map((map) => [
      ...pytorch({ Master: 1 }),
      map,
    ]),
  ],
  'experiment-name-shared': remedies(twins({}, { labels: { team: 'b' } }), {
    'Rename one': twins({}, { name: 'other' }),
    'different values': twins({ labels: { team: 'a' } }, { labels: { team: 'b' } }),
  }),
};
