import * as assert from 'uvu/assert';
import { experiment, namespace, run } from '../testing/builders';
import { REFERENCE, templates } from '../testing/finding-cases/parts';
import { suite } from '../testing/suite';
import { formatCheckOutput } from './report';

const test = suite('the report');

const names = ['a', 'b', 'c', 'd', 'e'];
const { findings } = run([
  namespace(),
  ...names.map((name) => experiment({ metadata: { name }, spec: { maxTrialCount: 0 } })),
]);

/** Like most real files, these come without their Namespaces and without a backoffLimit. */
const routine = run(
  names.map((name) =>
    experiment({ metadata: { name, namespace: name }, spec: { maxFailedTrialCount: 1 } }),
  ),
).findings;
const nonRoot = run([
  namespace(),
  ...names.map((name) =>
    experiment({ metadata: { name }, pod: { securityContext: { runAsNonRoot: true } } }),
  ),
]).findings;
const ROUTINE_CODES = ['failure-is-retried', 'namespace-missing', 'default-assumed'];
const ASSUMED =
  "Assumed that you want the default of six retries for a failing Job, that Namespaces that are not in these files have Katib's label, and that Katib has its default settings. For details, run check with --format json.";

test('it opens with a line for each Experiment, even one whose template is shared', () => {
  assert.equal(
    formatCheckOutput(findings, 'text', false).split('\n\n')[0].split('\n'),
    names.map((name) => `Experiment team/${name}  istio: native; collector: native`),
  );
  const shared = run([experiment({ template: REFERENCE }), templates()]).findings;
  assert.match(
    formatCheckOutput(shared, 'text', false),
    /^Experiment team\/tune +istio: native; collector: webhook/,
  );
});

test('a shared warning is said once with every place, and shared info with a few', () => {
  const text = formatCheckOutput(findings, 'text', false);
  assert.is(text.match(/\[trial-counts\]/g).length, 1);
  assert.is(
    text.match(/^ {2}and: Experiment team\/\w, spec.maxTrialCount at input:\d+$/gm).length,
    4,
  );
  assert.match(text, /\n0 errors, 5 warnings, 1 info\n$/);
  const ofInfos = formatCheckOutput(nonRoot, 'text', false);
  assert.match(ofInfos, /\[default-assumed\]\n(?: {2}.*\n){3} {2}and: 2 more\n/);
  assert.match(ofInfos, /\n0 errors, 0 warnings, 5 info\n$/);
});

test('JSON has every finding', () => {
  assert.is(JSON.parse(formatCheckOutput(findings, 'json', false)).findings.length, 15);
  const parsed = JSON.parse(formatCheckOutput(routine, 'json', false));
  assert.equal(
    parsed.findings.map(({ code }) => code).sort(),
    routine.map(({ code }) => code).sort(),
  );
  assert.is(parsed.summary.info, routine.length);
});

test('JSON has only the public fields of a finding', () => {
  assert.ok(nonRoot.some(({ isUnusual }) => isUnusual));
  const parsed = JSON.parse(formatCheckOutput(nonRoot, 'json', false));
  assert.equal([...new Set(parsed.findings.flatMap(Object.keys))].sort(), [
    'code',
    'field',
    'file',
    'line',
    'message',
    'object',
    'remedy',
    'severity',
  ]);
});

test('the infos that nearly every input draws are said in one line for the whole run', () => {
  const lines = formatCheckOutput(routine, 'text', false).split('\n');
  const assumptions = lines.filter((line) => line.includes('namespace-missing'));
  assert.equal(assumptions, [`katib-hydrate: info: ${ASSUMED} [${ROUTINE_CODES.join(', ')}]`]);
  assert.is(lines.at(-2), '0 errors, 0 warnings, 1 info');
});

test('that line names only what was assumed', () => {
  const some = routine.filter(({ code }) => code === 'failure-is-retried');
  assert.match(
    formatCheckOutput(some, 'text', false),
    /^katib-hydrate: info: Assumed that you want the default of six retries for a failing Job\. For details, .* \[failure-is-retried\]\n/,
  );
});

test('GitHub gets that line as one notice, and an annotation for every other finding', () => {
  const annotations = formatCheckOutput(routine, 'github', false).match(/^::.*/gm);
  const others = routine.filter(({ code }) => !ROUTINE_CODES.includes(code));
  assert.is(annotations.length, others.length + 1);
  assert.is(annotations.at(-1), `::notice title=${ROUTINE_CODES.join('%2C ')}::${ASSUMED}`);
  assert.is(formatCheckOutput(findings, 'github', false).match(/^::warning/gm).length, 5);
});

test('a routine code is listed in full when it is not an info', () => {
  const found = routine.find(({ code }) => code === 'namespace-missing');
  const text = formatCheckOutput([{ ...found, severity: 'warning' }], 'text', false);
  assert.match(text, /warning: The Namespace \w+ is not in the input.*\n {2}in: .*\n {2}fix: /);
  assert.not.match(text, 'Assumed');
});

test('a Namespace that the config names, and the input lacks, is listed in full', () => {
  const config = { namespaces: [{ name: 'typo', istio: 'enabled' }] };
  const text = formatCheckOutput(run([experiment()], config).findings, 'text', false);
  assert.match(text, 'The Namespace typo is not in the input');
  assert.not.match(text, 'The Namespace team');
});

test("the assumption about the collector's user is listed in full", () => {
  for (const format of ['text', 'github'])
    assert.match(formatCheckOutput(nonRoot, format, false), 'OpenShift');
});

test.run();
