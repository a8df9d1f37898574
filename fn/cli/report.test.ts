import * as assert from 'uvu/assert';
import { experiment, namespace, run } from '../testing/builders';
import { REFERENCE, templates } from '../testing/finding-cases/parts';
import { suite } from '../testing/suite';
import { report } from './report';

const test = suite('the report');

const names = ['a', 'b', 'c', 'd', 'e'];
const { findings } = run([
  namespace(),
  ...names.map((name) => experiment({ metadata: { name }, spec: { maxTrialCount: 0 } })),
]);

test('it opens with a line for each Experiment, even one whose template is shared', () => {
  assert.equal(
    report(findings, 'text', false).split('\n\n')[0].split('\n'),
    names.map((name) => `Experiment team/${name}  istio: native; collector: native`),
  );
  const shared = run([experiment({ template: REFERENCE }), templates()]).findings;
  assert.match(
    report(shared, 'text', false),
    /^Experiment team\/tune +istio: native; collector: webhook/,
  );
});

test('a shared warning is said once with every place, and shared info with a few', () => {
  const text = report(findings, 'text', false);
  assert.is(text.match(/\[trial-counts\]/g).length, 1);
  assert.is(
    text.match(/^ {2}and: Experiment team\/\w, spec.maxTrialCount at input:\d+$/gm).length,
    4,
  );
  assert.match(text, /\[default-assumed\]\n(?: {2}.*\n){3} {2}and: 2 more\n/);
  assert.match(text, /\n0 errors, 5 warnings, 5 info\n$/);
});

test('machines get every finding apart', () => {
  assert.is(JSON.parse(report(findings, 'json', false)).findings.length, 15);
  assert.is(report(findings, 'github', false).match(/^::/gm).length, 15);
});

test.run();
