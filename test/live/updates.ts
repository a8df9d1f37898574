/** Updates of live Experiments, on which Katib and `--against` must both give the verdict here. */
import * as assert from 'uvu/assert';
import { render } from '../../fn/index';
import { configText, podOf } from '../../fn/testing/builders';
import { IMAGE } from '../player/scenario';
import { toYaml } from '../../fn/testing/second-reader';
import { type Katib, sweep } from './katib';

const CHANGED = 'live-experiment-changed';
const COUNTS = 'live-counts-refused';

const collectorOf = ({ spec }) => spec.metricsCollectorSpec.collector.customCollector;
const trainerOf = (object) => podOf(object).spec.containers[0];
const setting = (fields) => (object) => Object.assign(object.spec, fields);

const OF_A_RUNNING_ONE = {
  nothing: [() => undefined],
  'a label': [({ metadata }) => (metadata.labels = { a: 'b' })],
  'a default, spelled out': [setting({ resumePolicy: 'Never' })],
  'a key that Katib drops': [setting({ maxTrialsCount: 4 })],
  'a false that Go leaves out': [({ spec }) => (spec.trialTemplate.retain = false)],
  'an empty list': [({ spec }) => (spec.objective.additionalMetricNames = [])],
  'a quantity, spelled otherwise': [
    (object) => (collectorOf(object).resources.limits.cpu = '500m'),
  ],
  'a null in the template': [(object) => (podOf(object).metadata = { creationTimestamp: null })],
  'more trials': [setting({ maxTrialCount: 9, maxFailedTrialCount: 2 })],
  'as many trials as it has': [setting({ maxTrialCount: 1 }), COUNTS],
  'a goal of zero': [({ spec }) => (spec.objective.goal = 0), CHANGED],
  'a false that Go keeps': [
    (object) => (collectorOf(object).securityContext = { allowPrivilegeEscalation: false }),
    CHANGED,
  ],
  'an empty map that Go keeps': [(object) => (collectorOf(object).securityContext = {}), CHANGED],
  'a quantity in the template, spelled otherwise': [
    (object) => (trainerOf(object).resources.requests.cpu = '0.001'),
    CHANGED,
  ],
  'an image': [(object) => (trainerOf(object).image = 'other:1'), CHANGED],
};

const OF_A_FINISHED_ONE = {
  nothing: [() => undefined],
  'more trials': [setting({ maxTrialCount: 4 }), COUNTS],
};

const OF_A_RESUMABLE_ONE = {
  'more trials': [setting({ maxTrialCount: 4 })],
  'another count alone': [setting({ maxFailedTrialCount: 1 }), COUNTS],
};

export async function compareVerdicts(katib: Katib) {
  const customCollector = {
    name: 'report',
    image: IMAGE,
    command: ['sleep', '3600'],
    resources: { requests: { cpu: '1m' }, limits: { cpu: '0.5' } },
  };
  const running = sweep(katib, 'running', {
    metricsCollectorSpec: {
      collector: { kind: 'Custom', customCollector },
      source: { fileSystemPath: { kind: 'File', path: '/metrics/log' } },
    },
  });
  running.metadata.annotations = { 'katib-hydrate.dev/collector': 'webhook' };
  trainerOf(running).resources = { requests: { cpu: '1m' } };
  const brief = { seconds: 0, maxTrialCount: 1 };
  const groups = [
    [running, 'Running', OF_A_RUNNING_ONE],
    [sweep(katib, 'finished', brief), 'Succeeded', OF_A_FINISHED_ONE],
    [
      sweep(katib, 'resumable', { ...brief, resumePolicy: 'LongRunning' }),
      'Succeeded',
      OF_A_RESUMABLE_ONE,
    ],
  ] as const;

  const config = configText();
  for (const [source] of groups)
    assert.equal(await katib.apply(render(toYaml(source), { config }).output), []);
  for (const [source, state] of groups) await katib.reach(source.metadata.name, state);
  const against = await katib.get();

  const [actual, expected] = [{}, {}];
  for (const [source, , edits] of groups) {
    for (const [title, [edit, code]] of Object.entries(edits)) {
      const edited = structuredClone(source);
      edit(edited);
      const { output } = render(toYaml(edited), { config });
      const { findings } = render(toYaml(edited), { config, against });
      const key = `${source.metadata.name}: ${title}`;
      expected[key] = { isRefused: code !== undefined, errors: code ? [code] : [] };
      actual[key] = {
        isRefused: (await katib.apply(output, { dryRun: true })).length > 0,
        errors: findings.flatMap((found) => (found.severity === 'error' ? found.code : [])),
      };
    }
  }
  assert.equal(actual, expected);
}
