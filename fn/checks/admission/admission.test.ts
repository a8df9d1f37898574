import * as assert from 'uvu/assert';
import { configMap, experiment, job, katibConfig, run } from '../../testing/builders';
import { collector, filtered, REFERENCE, templates } from '../../testing/finding-cases/parts';
import { suite } from '../../testing/suite';

const test = suite('admission');

const said = (objects, config = {}) =>
  run(objects, config).findings.filter(({ severity }) => severity !== 'info');
const codes = (objects, config = {}) => said(objects, config).map(({ code }) => code);
const CONDITIONS = { successCondition: 'status.a', failureCondition: 'status.b' };
const WHOLE = { suggestions: [{ algorithmName: 'random', image: 'a' }] };

const REFUSED = {
  'a name with an underscore': [{ metadata: { name: 'a_b' } }, 'invalid-metadata'],
  'an unknown key in metadata': [{ metadata: { label: {} } }, 'invalid-metadata'],
  'a label with a space': [{ metadata: { labels: { a: 'b c' } } }, 'invalid-metadata'],
  'an owner with no uid': [{ metadata: { ownerReferences: [{ name: 'a' }] } }, 'invalid-metadata'],
  'a count of 33 bits': [{ spec: { maxTrialCount: 2 ** 32 } }, 'trial-counts'],
  'a quoted boolean': [{ template: { retain: 'true' } }, 'invalid-template'],
  'a number for a name': [
    { template: { trialParameters: [{ name: 1, reference: 'lr' }] } },
    'invalid-trial-parameter',
  ],
  'a name that Go escapes': [
    {
      container: { command: ['${trialParameters.a<b}'] },
      template: { trialParameters: [{ name: 'a<b', reference: 'lr' }] },
    },
    'invalid-trial-parameter',
  ],
  'an unclosed placeholder': [
    { container: { args: ['${trialParameters.lr'] } },
    'trial-parameter-undeclared',
  ],
  'a placeholder for a quantity': [
    { container: { resources: { limits: { cpu: '${trialParameters.lr}' } } } },
    'invalid-template',
  ],
  'an apiVersion with two slashes': [
    { template: { trialSpec: { ...job(), apiVersion: 'batch/v1/x' } } },
    'invalid-template',
  ],
  'a named port': [
    { spec: collector('PrometheusMetric', { httpGet: { port: 'http' } }) },
    'invalid-collector',
  ],
};

for (const [title, [parts, code]] of Object.entries(REFUSED))
  test(`${title} is refused, once`, () =>
    assert.equal(codes([experiment(parts)], { istio: { mode: 'disabled' } }), [code]));

test('a filter is judged though Push hides it from Katib, and is not called refused where Katib never looks', () => {
  assert.equal(codes(filtered('(a)(b)\\Z')), ['invalid-collector']);
  const spec = collector('StdOut', { filter: { metricsFormat: ['(a)(b)\\Z'] } });
  assert.equal(codes([experiment({ spec })]), ['metric-never-matches']);
});

test('a fault that hydration hides is said to be so', () => {
  const [{ message }] = said([experiment({ podMetadata: { annotations: {} } })]);
  assert.match(message, /^Katib refuses .*annotations: \{\} .*hydration happens to hide it/);
});

test('a ConfigMap that lacks the key is refused', () => {
  const referring = experiment({ template: { ...REFERENCE, ...CONDITIONS } });
  assert.ok(codes([referring, configMap('templates', {})]).includes('invalid-template'));
  assert.equal(codes([referring, templates()], { istio: { mode: 'disabled' } }), []);
});

test("katib-config has to list a collector only if Katib's webhook adds it, and an excerpt need not", () => {
  const webhook = { collector: { mode: 'webhook' } };
  assert.equal(codes([experiment(), katibConfig(WHOLE)], webhook), ['invalid-collector']);
  assert.equal(codes([experiment(), katibConfig(WHOLE)]), ['own-collector-hangs']);
  assert.equal(
    codes([experiment(), katibConfig({ metricsCollectors: [{ kind: 'StdOut' }] })], webhook),
    [],
  );
});

test("past Katib's webhooks, what would run all the same does not stop the render", () => {
  const severities = (pod) =>
    said(
      [experiment({ pod, metadata: { labels: { 'katib.kubeflow.org/webhooks': 'disabled' } } })],
      {
        webhooks: { experiments: 'optOut' },
      },
    ).map(({ severity }) => severity);
  assert.equal(
    [severities({ hostIPC: false }), severities({ hostIPC: 'no' })],
    [['warning'], ['error']],
  );
});

test('an old version draws one warning and comes out as it went in', () => {
  const old =
    'apiVersion: kubeflow.org/v1alpha3\nkind: Experiment\nmetadata: {name: a}\nspec: {trialTemplate: {goTemplate: {}}}\n';
  const { output, findings } = run(old);
  assert.equal([output, findings.map(({ code }) => code)], [old, ['api-version-unserved']]);
});

test.run();
