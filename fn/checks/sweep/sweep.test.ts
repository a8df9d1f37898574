import * as assert from 'uvu/assert';
import { experiment, job, katibConfig, run } from '../../testing/builders';
import { collector, REFERENCE, templates } from '../../testing/finding-cases/parts';
import { suite } from '../../testing/suite';

const test = suite('what fails after admission');

/** The one message of a code has to hold `expected`. Without that, there has to be none. */
function assertSays(code, objects, expected) {
  const messages = run(objects).findings.flatMap((found) =>
    found.code === code ? [found.message] : [],
  );
  assert.is(messages.length, expected ? 1 : 0, messages.join('\n'));
  if (expected) assert.match(messages[0], expected);
}

const settingsOf = (settings) => Object.entries(settings).map(([name, value]) => ({ name, value }));
const search = (algorithmName, settings = {}, more = {}) =>
  experiment({
    spec: { algorithm: { algorithmName, algorithmSettings: settingsOf(settings) }, ...more },
  });
const range = (parameterType, min, max, more = {}) => ({
  parameters: [{ name: 'lr', parameterType, feasibleSpace: { min, max, ...more } }],
});
const HYPERBAND = { r_l: '9', resource_name: 'lr' };
const PBT = { suggestion_trial_dir: '/a', n_population: '5', truncation_threshold: '0.2' };
const servedBy = (image) => katibConfig({ suggestions: [{ algorithmName: 'tpe', image }] });

const SEARCHES = [
  [search('tpe', { gamma: '1' }), 'gamma has to be a number between 0 and 1'],
  [search('tpe', { gamma: '0.5', n_EI_candidates: '3' })],
  [search('tpe', { n_startup_trials: '3' }), 'no setting n_startup_trials'],
  [[search('tpe', { n_startup_trials: '3' }), servedBy('mirror/suggestion-optuna:v1')]],
  [[search('tpe', { anything: '3' }), servedBy('ours/tpe:1')]],
  [search('sobol', { anything: '3' })],
  [search('cmaes'), 'at least two'],
  [search('bayesianoptimization', { acq_func: 'ei' }), 'one of gp_hedge'],
  [search('random', {}, range('int', '1', '1e3'))],
  [search('sobol', {}, range('int', '1', '1e3')), 'max of lr is not a whole number'],
  [search('random', {}, range('double', '0', '1', { distribution: 'logUniform' })), 'above 0'],
  [
    search('multivariate-tpe', {}, range('double', '0', '1', { distribution: 'normal' })),
    'no normal',
  ],
  [search('grid'), 'needs a step'],
  [search('grid', {}, { ...range('int', '1', '6', { step: '2' }), maxTrialCount: 3 })],
  [
    search('grid', {}, { ...range('int', '1', '6', { step: '2' }), maxTrialCount: 4 }),
    'only 3 points',
  ],
  [
    search('grid', {}, { ...range('double', '0.1', '0.3', { step: '0.1' }), maxTrialCount: 4 }),
    'only 3 points',
  ],
  [search('hyperband', HYPERBAND), 'at least 9'],
  [search('hyperband', HYPERBAND, { parallelTrialCount: 9 })],
  [search('hyperband', { r_l: '2' }), 'needs the setting resource_name'],
  [search('pbt', PBT)],
  [search('pbt', { ...PBT, n_population: '4' }), 'from 5'],
  [search('enas'), 'searches architectures'],
  [search('darts', {}, { parameters: undefined, nasConfig: {} }), 'refer to algorithm-settings'],
  [
    search(
      'random',
      {},
      {
        earlyStopping: {
          algorithmName: 'medianstop',
          algorithmSettings: settingsOf({ start_step: '0' }),
        },
      },
    ),
    'medianstop',
  ],
];

for (const [index, [objects, expected]] of SEARCHES.entries())
  test(`search ${index + 1}: ${expected ?? 'sound'}`, () =>
    assertSays('suggestion-refused', [objects].flat(), expected));

const CONDITIONS = {
  'status.conditions.#(type=="Complete")#|#(status=="True")#': undefined,
  'status.conditions.#[type=="Complete"]': undefined,
  'status.[@this].#(succeeded>=1)#': undefined,
  '[status].#(succeeded==1)': undefined,
  'status.conditions.#(reason=="a)=")': undefined,
  'status.{succeeded}': undefined,
  'status.succeeded == 1': 'compares only inside',
  'status.completionTime': 'plain value',
  'status.conditions.#(type=="Complete").status': 'plain value',
  'status.conditions.#(type=="Complete")|#(status=="True")': 'without a final #',
  'status.conditions.#(type=="Succeeded")#': 'ends as Complete',
  "status.conditions.#(type=='Complete')#": 'single quotes',
  'status.conditions.#(type=="Complete"': 'brackets',
  '{.status.conditions[0]}': 'JSONPath',
  'Status.conditions': 'start at status',
};

for (const [successCondition, expected] of Object.entries(CONDITIONS))
  test(successCondition, () =>
    assertSays('condition-never-holds', [experiment({ template: { successCondition } })], expected),
  );

const filter = (...metricsFormat) => collector('StdOut', { filter: { metricsFormat } });
const METRICS = [
  ['top-1', {}],
  ['top 1', {}, '"top 1"'],
  ['top 1', collector('File', { fileSystemPath: { format: 'JSON' } })],
  ['top 1', collector('TensorFlowEvent')],
  ['top 1', filter('(loss)=(\\S+)', '(top \\d): (\\S+)')],
  ['loss', filter('(\\d+) is the (\\w+)'), "no filter's first group"],
  ['loss', filter('loss=(\\S+)'), 'two groups'],
  ['loss', filter('(\\w+)=([^;]+)'), 'splits filters at semicolons'],
];

for (const [objectiveMetricName, spec, expected] of METRICS) {
  const objective = { type: 'minimize', objectiveMetricName };
  test(`${objectiveMetricName} with ${JSON.stringify(spec)}`, () =>
    assertSays('metric-never-matches', [experiment({ spec: { objective, ...spec } })], expected));
}

test('a lost objective is an error, and any other metric a warning', () => {
  const severity = (objectiveMetricName, other) => {
    const objective = { type: 'minimize', objectiveMetricName, additionalMetricNames: [other] };
    return run([experiment({ spec: { objective } })]).findings[0].severity;
  };
  assert.equal([severity('a b', 'c'), severity('a', 'b c')], ['error', 'warning']);
});

const EXPONENTS = {
  '(\\w+): ([0-9.]+)': 'as 2.5,',
  '(?P<name>loss)=((-?\\d+)(\\.\\d+)?)(?:,|\\b|)': 'as 2.5,',
  '(loss)=([\\d.e]+)': 'as 2.5e,',
  '(loss)=(\\S+)': undefined,
  '(loss)=(\\d+)': undefined,
  '(loss)=([\\d.]+)$': undefined,
  '(epoch)=([\\d.]+)': undefined,
};

for (const [pattern, expected] of Object.entries(EXPONENTS))
  test(`the exponent under ${pattern}`, () =>
    assertSays('filter-cuts-exponent', [experiment({ spec: filter(pattern) })], expected));

test('the filter that is offered takes every spelling of a number whole', () => {
  const [{ message }] = run([experiment({ spec: filter('<(\\w+)> ([0-9.]+)') })]).findings;
  const offered = new RegExp(/The filter (.*) would/.exec(message)[1]);
  for (const value of ['1e-05', '-2.5E+3', '.5', '7'])
    assert.equal(offered.exec(`<loss> ${value}, and on`).slice(1), ['loss', value]);
});

test("checkpoints may be on a claim of the user's own", () => {
  const source = search('own', { suggestion_trial_dir: '/saved' });
  const metadata = { name: 'tune-own', namespace: 'team' };
  assertSays('pod-cannot-start', [source], 'tune-own');
  assertSays('pod-cannot-start', [
    source,
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata },
  ]);
});

test("a reference that misses a ConfigMap's hash is an error, and one that misses a prefix may be meant", () => {
  const severity = (name) =>
    run([experiment({ template: REFERENCE }), templates(name)]).findings.find(
      ({ code }) => code === 'template-reference-stale',
    ).severity;
  assert.equal([severity('templates-b5c8d2f6g9'), severity('dev-templates')], ['error', 'warning']);
});

test('Hyperband gets past its first rung only by a single trial', () => {
  const says = (maxTrialCount, expected, settings = {}) => {
    const counts = { parallelTrialCount: 9, maxTrialCount };
    const source = search('hyperband', { ...HYPERBAND, ...settings }, counts);
    assertSays('hyperband-stops-short', [source], expected);
  };
  says(9, 'maxTrialCount is 9 and the first rung takes 9 trials, so lr never gets above 1');
  says(10, 'lr never gets above 3, where r_l is 9');
  says(13, 'maxTrialCount is 13, and after the first rung of 9 trials Katib will wait forever');
  says(undefined, 'maxTrialCount is not set');
  says(10, undefined, { r_l: '3' });
  says(30, undefined, { r_l: '2' });
  // The service refuses this one outright.
  says(9, undefined, { r_l: '27' });
});

test('a kind of another group is not held to the status of its namesake', () => {
  const severityOf = (apiVersion, successCondition, config = {}) => {
    const template = { trialSpec: { ...job(), apiVersion }, successCondition };
    const { findings } = run([experiment({ template })], config);
    assert.not(findings.some(({ code }) => code === 'invalid-config'));
    return findings.find(({ code }) => code === 'condition-never-holds')?.severity;
  };
  assert.is(severityOf('batch/v1', 'status.state'), 'error');
  assert.is(severityOf('batch.volcano.sh/v1alpha1', 'status.state'), 'warning');
  const quiet = { findings: { suppress: ['condition-never-holds'] } };
  assert.is(severityOf('batch.volcano.sh/v1alpha1', 'status.state', quiet), undefined);
  assert.is(severityOf('batch/v1', 'status.state', quiet), 'error');
  const succeeded = 'status.conditions.#(type=="Succeeded")#';
  assert.is(severityOf('batch/v1', succeeded), 'error');
  assert.is(severityOf('other.kubeflow.org/v1', succeeded), undefined);
});

test.run();
