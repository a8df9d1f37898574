import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
// The bundle holds it, but from source it is read when a filter first needs it, which law 7 would see.
import 're2js';
import * as assert from 'uvu/assert';
import { render, revert } from '../../fn/index';
import { configText, experiment, operatorJob } from '../../fn/testing/builders';
import { filesIn } from '../../fn/testing/folders';
import { assertLaws, assertStable } from '../../fn/testing/laws';
import { corpusPath } from '../../fn/testing/paths';
import { readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('the corpus');

const examples = filesIn(corpusPath('katib-examples'));
const install = readFileSync(corpusPath('katib-install.yaml'), 'utf8');
const kubeflow = gunzipSync(readFileSync(corpusPath('kubeflow.yaml.gz'))).toString();
const warningsOf = (text, set = {}) =>
  [
    ...new Set(
      render(text, { set }).findings.flatMap(({ severity, code }) =>
        severity === 'info' ? [] : [code],
      ),
    ),
  ].sort();

const CONFIGS = [
  configText(),
  configText({
    istio: { mode: 'wrap' },
    collector: { mode: 'container' },
    webhooks: { trialPods: 'skip' },
  }),
  configText({
    istio: { mode: 'wrap', overrideOptOut: true },
    collector: { mode: 'webhook' },
    arguments: 'exact',
  }),
];

test('it has all 33 examples', () => assert.is(Object.keys(examples).length, 33));

for (const [name, text] of Object.entries(examples)) {
  test(`${name} obeys the laws, and reverts byte for byte`, () => {
    for (const config of CONFIGS)
      assert.fixture(revert(assertLaws(text, config).output).output, text);
  });
}

test("Katib's install obeys the laws", () => {
  assertLaws(
    install,
    configText({ collector: { waitAllProcesses: false }, webhooks: { experiments: 'optOut' } }),
  );
});

test('of the Kubeflow build, all but six parts of Katib come out byte for byte', () => {
  const documentsOf = (text) => text.split(/^---\n/m).filter(Boolean);
  const { output } = render(kubeflow);
  const before = new Set(documentsOf(kubeflow));
  const changed = documentsOf(output).filter((text) => !before.has(text));
  assert.is(documentsOf(output).length, 633);
  assert.equal(
    readAll(changed.join('---\n'))
      .map(({ metadata }) => metadata.name)
      .sort(),
    [
      'katib-controller',
      'katib-db-manager',
      'katib-mysql',
      'katib-ui',
      'katib.kubeflow.org',
      'trial-templates',
    ],
  );
  assert.ok(render(output).output === output);
  assert.ok(documentsOf(revert(output).output).every((text) => before.has(text)));
  // Its katib-config is left as it is, so sweeps from the SDKs need the policy.
  assert.equal(warningsOf(kubeflow), ['own-collector-hangs']);
  assert.equal(warningsOf(kubeflow, { admissionPolicy: 'v1' }), []);
});

test("on Kubeflow, a Profile's Job draws nothing, and its workers only what their policy does to them", () => {
  const metadata = { namespace: 'kubeflow-user-example-com' };
  const said = (template) =>
    render(toYaml(experiment({ metadata, template })), { context: kubeflow }).findings.flatMap(
      ({ severity, code }) => (code === 'modes-chosen' ? [] : [`${severity} ${code}`]),
    );
  const trialSpec = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1, Worker: 1 });
  assert.equal(said({}), []);
  assert.equal(said({ trialSpec }), ['error workers-behind-sidecars']);
});

test('check finds the faulty examples, and faults no other', () => {
  const faults = Object.entries(examples).map(([name, text]) => [
    name,
    warningsOf(`${install}${text}`, { 'collector.waitAllProcesses': false }),
  ]);
  assert.equal(Object.fromEntries(faults.filter(([, codes]) => codes.length > 0)), {
    'hp-tuning_hyperband.yaml': ['hyperband-stops-short'],
    'hp-tuning_simple-pbt.yaml': ['trial-counts'],
    // Its skip_connection has no parameters, which the service's validate_operations refuses.
    'nas_darts-gpu.yaml': ['suggestion-refused'],

    'tekton_pipeline-run.yaml': ['trial-parameter-unused'],
    'trial-template_trial-configmap-source.yaml': ['trial-parameter-undeclared'],

    'kubeflow-training-operator_xgboostjob-lightgbm.yaml': ['filter-cuts-exponent'],
  });
});

test("with Katib's install and in the mesh, few keep Katib's own collector, and none waits for ever", () => {
  const { ok, findings } = render([install, ...Object.values(examples)].join('\n---\n'), {
    set: { 'istio.overrideOptOut': true },
  });
  assert.ok(ok);
  assert.not(
    findings.some(({ code }) => /waits-forever|never-quits|may-not-end|not-watched/.test(code)),
  );
  const inWebhookMode = findings.filter(
    ({ message, object }) => message.includes('collector: webhook') && object.kind === 'Experiment',
  );
  assert.equal(inWebhookMode.map(({ object }) => object.name).sort(), [
    'custom-metrics-collector',
    'median-stop',
    'median-stop-with-json-format',
    'trial-configmap-source',
    // Its containers have no command.
    'xgboostjob-lightgbm',
  ]);
});

test('another process gives the same', assertStable);

test.run();
