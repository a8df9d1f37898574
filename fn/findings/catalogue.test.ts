import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { experiment, run } from '../testing/builders';
import { FINDING_CASES } from '../testing/finding-cases';
import { filesIn } from '../testing/folders';
import { ROOT } from '../testing/paths';
import { suite } from '../testing/suite';
import { CODES } from './catalogue';

const test = suite('findings');

const findingsOf = (input) => run(input.objects ?? input, input.config).findings;
const summary = (findings) => findings.map(({ code, severity }) => `${severity} ${code}`);

for (const [code, pairs] of Object.entries(FINDING_CASES)) {
  for (const [index, [raising, nearMiss]] of pairs.entries()) {
    test(`${code}, case ${index + 1}`, () => {
      const raised = findingsOf(raising);
      assert.ok(
        raised.some((found) => found.code === code),
        summary(raised).join(),
      );
      assert.equal(
        findingsOf(nearMiss).filter((found) => found.code === code || found.severity === 'error'),
        [],
      );
    });
  }
}

test('every code has a case above, or a test of its own', () => {
  const tests = Object.entries(filesIn(join(ROOT, 'fn'))).flatMap(([name, text]) =>
    name.endsWith('.test.ts') ? [text] : [],
  );
  assert.equal(
    CODES.filter(
      (code) => !(code in FINDING_CASES) && !tests.some((text) => text.includes(`'${code}'`)),
    ),
    [],
  );
});

const faulty = (labels = undefined) => [
  experiment({ metadata: { labels }, spec: { maxTrialCount: 0 } }),
];
const QUIET = ['modes-chosen', 'default-assumed', 'namespace-missing'];

test('suppress drops a finding, and strict makes a warning stop the render', () => {
  assert.equal(summary(run(faulty(), { findings: { suppress: QUIET } }).findings), [
    'warning trial-counts',
  ]);
  const strict = run(faulty(), { findings: { suppress: QUIET, strict: true } });
  assert.equal([strict.output, summary(strict.findings)], ['', ['error trial-counts']]);
  assert.ok(run(faulty(), { findings: { suppress: ['trial-counts'], strict: true } }).ok);
});

test('what Katib would refuse is an error for an Experiment that bypasses it, suppressed or not', () => {
  const config = {
    webhooks: { experiments: 'optOut' },
    findings: { suppress: [...QUIET, 'trial-counts'] },
  };
  assert.equal(
    summary(run(faulty({ 'katib.kubeflow.org/webhooks': 'disabled' }), config).findings),
    ['error trial-counts'],
  );
  assert.ok(run(faulty(), config).ok);
});

test.run();
