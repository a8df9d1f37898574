import { deepStrictEqual } from 'node:assert';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { hydrateResourceList, policy, render, revert } from '../index';
import { configText, deployment, experiment, namespace, resourceList } from '../testing/builders';
import { cli } from '../testing/cli';
import { ADDS_POLICY, printedPolicy } from '../testing/finding-cases/policy';
import { folderWith } from '../testing/folders';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('the objects of the policy');

const KINDS = ['MutatingAdmissionPolicy', 'MutatingAdmissionPolicyBinding'];
const config = configText(ADDS_POLICY);
const OBJECTS = [experiment(), deployment('web', 'team', { app: 'web' }), namespace()];
const SOURCE = `# The team's own.\n${toYaml(...OBJECTS)}`;
const WITH_POLICY = ['Namespace', ...KINDS, 'Deployment', 'Experiment'];
const WITHOUT = ['Namespace', 'Deployment', 'Experiment'];
const kindsIn = (text) => objectsIn(text).map(({ kind }) => kind);
const specsIn = (text) =>
  objectsIn(text).flatMap(({ kind, spec }) => (KINDS.includes(kind) ? spec : []));

test('the command needs no input, takes a config and settings, and prints what the library gives', () => {
  assert.is(cli(['policy']).stdout, policy().output);
  assert.equal(
    printedPolicy().map(({ apiVersion, kind }) => [apiVersion, kind]),
    KINDS.map((kind) => ['admissionregistration.k8s.io/v1', kind]),
  );
  const cwd = folderWith({ 'c.yaml': configText({ admissionPolicy: 'v1beta1' }) });
  const set = ['--set', 'collector.reportTimeoutSeconds=77'];
  const { stdout } = cli(['policy', '--config', 'c.yaml', ...set], { cwd });
  assert.match(stdout, 'admissionregistration.k8s.io/v1beta1');
  assert.match(stdout, /name: reportTimeoutSeconds\s+expression: "77"/);
  assert.is(cli(['policy', 'c.yaml'], { cwd }).status, 2);
  assert.match(cli(['policy', '--set', 'admissionPolicy=v2']).stderr, 'invalid-config');
});

test('they hold nothing that Flux or Helm would replace, whatever an image is called', () => {
  const image = `a'b"c\\d$\{E}$$`;
  const { output } = policy({ set: { 'collector.images.File': image } });
  const [{ spec }] = readAll(output);
  const { expression } = spec.variables.find(({ name }) => name === 'otherCollectorImages');
  assert.is(expression, String.raw`["a'b\"c\\d\x24{E}\x24\x24"]`);
  assert.not.match(policy().output, /\$\{|\$\$|\{\{/);
});

test('the setting adds them ahead of any workload, and a second render changes no byte', () => {
  const { output } = render(SOURCE, { config });
  assert.equal(kindsIn(output), WITH_POLICY);
  deepStrictEqual(specsIn(output), specsIn(policy().output));
  assert.fixture(render(output, { config }).output, output);
});

test('a later step in a pipe, which has no config, leaves them and the Experiment alone', () => {
  const { output } = render(SOURCE, { config });
  assert.fixture(render(output).output, output);
  assert.fixture(render(output, { set: { 'findings.strict': false } }).output, output);
});

test('revert takes them out, and so does a config without the setting', () => {
  const { output } = render(SOURCE, { config });
  assert.fixture(revert(output).output, revert(render(SOURCE).output).output);
  const set = { rehydrate: '*' };
  assert.fixture(render(output, { config: configText(), set }).output, render(SOURCE).output);
});

test('revert leaves them, or adds them, while a live Experiment needs them', () => {
  const live = render(SOURCE, { config }).output;
  for (const input of [live, SOURCE])
    assert.equal(kindsIn(revert(input, { config, keep: live }).output), WITH_POLICY);
  const hydratedBefore = render(SOURCE).output;
  assert.equal(kindsIn(revert(SOURCE, { config, keep: hydratedBefore }).output), WITHOUT);
});

test("a new config brings them up to date, and keeps the user's labels and comments", () => {
  const labelled = render(SOURCE, { config }).output.replace(
    'name: katib-hydrate\n',
    '$&  labels: { team: platform } # Ours.\n',
  );
  const set = { admissionPolicy: 'v1beta1', 'collector.route': 'direct' };
  const { output } = render(labelled, { config, set });
  deepStrictEqual(specsIn(output), specsIn(policy({ set }).output));
  assert.match(output, '{ team: platform } # Ours.');
  assert.not.match(output, 'admissionregistration.k8s.io/v1\n');
  assert.fixture(render(output, { config, set }).output, output);
});

test('an edit to them is dropped only under force', () => {
  const edited = render(SOURCE, { config }).output.replace('Policy: Ignore', 'Policy: Fail');
  for (const run of [render, revert])
    assert.equal(
      run(edited, { config }).findings.map(({ code }) => code),
      ['policy-edited'],
    );
  assert.match(render(edited, { config, force: true }).output, 'failurePolicy: Ignore');
});

test("a printed copy in the input is the user's: it is not doubled, replaced or taken out", () => {
  const input = `${SOURCE}---\n${policy({ set: { admissionPolicy: 'v1beta1' } }).output}`;
  for (const { output } of [
    render(input, { config }),
    revert(input),
    render(input, { config: configText() }),
  ]) {
    assert.equal(kindsIn(output), WITH_POLICY);
    assert.match(output, 'admissionregistration.k8s.io/v1beta1');
  }
});

test('a repo may hold nothing but the config', () => {
  assert.equal(kindsIn(render(config).output), KINDS);
});

const FUNCTION_CONFIG = readAll(config)[0];
const asJson = (items) =>
  JSON.stringify({ kind: 'ResourceList', items, functionConfig: FUNCTION_CONFIG });
const sharingAnAnchor = resourceList(OBJECTS, FUNCTION_CONFIG)
  .replace('namespace: team', 'namespace: &team team')
  .replace('name: team', 'name: *team');
const LISTS = {
  'in block style': [resourceList(OBJECTS, FUNCTION_CONFIG), WITH_POLICY],
  'with Windows line endings': [
    resourceList(OBJECTS, FUNCTION_CONFIG).replaceAll('\n', '\r\n'),
    WITH_POLICY,
  ],
  'as JSON': [asJson(OBJECTS), WITH_POLICY],
  'whose items share an anchor': [sharingAnAnchor, undefined],
  'with no items': [resourceList([], FUNCTION_CONFIG), KINDS],
};
for (const [name, [list, kinds]] of Object.entries(LISTS)) {
  test(`the function adds them to a ResourceList ${name}, once`, () => {
    const { ok, output } = hydrateResourceList(list);
    const [{ items }] = readAll(output);
    const found = items.map(({ kind }) => kind);
    assert.ok(ok);
    assert.equal(kinds ? found : found.toSorted(), kinds ?? WITH_POLICY.toSorted());
    deepStrictEqual(specsIn(toYaml(...items)), specsIn(policy().output));
    assert.fixture(hydrateResourceList(output).output, output);
  });
}

test('with dependsOn, an Experiment waits for them', () => {
  const set = { 'order.dependsOn': true };
  const { output } = render(SOURCE, { config, set });
  assert.is(
    objectsIn(output).at(-1).metadata.annotations['config.kubernetes.io/depends-on'],
    KINDS.map((kind) => `admissionregistration.k8s.io/${kind}/katib-hydrate`).join(','),
  );
  assert.fixture(render(output, { config, set }).output, output);
});

test('a diff gives them a new file, and that of a revert deletes it', () => {
  const cwd = folderWith({ 'm/a.yaml': SOURCE, 'm/hydrate.yaml': config });
  assert.match(
    cli(['render', 'm', '--diff'], { cwd }).stdout,
    '--- /dev/null\n+++ m/katib-hydrate-policy.yaml\n',
  );
  const inPlace = folderWith({ 'm/a.yaml': SOURCE, 'm/p.yaml': render(config).output });
  assert.match(
    cli(['revert', 'm', '--diff'], { cwd: inPlace }).stdout,
    '--- m/p.yaml\n+++ /dev/null\n',
  );
});

test('Config Sync gets them among the cluster-scoped objects', () => {
  const cwd = folderWith({ 'm/a.yaml': SOURCE, 'm/hydrate.yaml': config });
  assert.is(cli(['render', 'm', '-o', 'out', '--layout', 'config-sync'], { cwd }).status, 0);
  for (const kind of KINDS)
    assert.ok(existsSync(join(cwd, 'out', 'cluster', `${kind.toLowerCase()}_katib-hydrate.yaml`)));
});

test.run();
