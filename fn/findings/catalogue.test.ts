import * as assert from 'uvu/assert';
import { experiment, run } from '../testing/builders';
import { CASE_FILES, casesOf, findingsOfInput } from '../testing/finding-cases';
import { suite } from '../testing/suite';
import { CATALOGUE, CODES, isCode } from './catalogue';

const test = suite('findings');

const summary = (findings) => findings.map(({ code, severity }) => `${severity} ${code}`);

/** Every template draws this finding, so its remedies can only change its message. */
const ALWAYS_SAID = 'modes-chosen';

for (const code of CODES) {
  const cases = casesOf(code);
  const { remedy } = CATALOGUE[code];

  test(`${code} has a case for each way that its remedy offers`, () => {
    assert.ok(cases.length > 0, 'it has no case in fn/testing/finding-cases');
    const quotes = cases.flatMap(([, , quote]) => quote ?? []);
    for (const quote of quotes) assert.match(remedy, quote);
    const ways = remedy.split(/, or |; otherwise /);
    const untried = ways.filter((way) => !quotes.some((quote) => way.includes(quote)));
    assert.equal(ways.length > 1 ? untried : [], []);
  });

  for (const [index, [drawing, remedied, quote]] of cases.entries()) {
    test(`${code} is drawn, and cleared by ${quote ? `"${quote}"` : `case ${index + 1}`}`, () => {
      const before = findingsOfInput(drawing);
      const drawn = before.find((found) => found.code === code);
      assert.ok(drawn, `only ${summary(before).join()}`);
      const remains = (found) =>
        found.code === code && (code !== ALWAYS_SAID || found.message === drawn.message);
      const isNewWarning = (found) =>
        found.severity === 'warning' && !before.some((old) => old.code === found.code);
      const isNewTrouble = (found) => found.severity === 'error' || (quote && isNewWarning(found));
      assert.equal(
        findingsOfInput(remedied).filter((found) => remains(found) || isNewTrouble(found)),
        [],
      );
    });
  }
}

test('every case is of a code in the catalogue', () => {
  assert.equal(
    CASE_FILES.flatMap(Object.keys).filter((code) => !isCode(code)),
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

test('label-reverted does not suggest --keep, which may have been given', () => {
  assert.not.match(CATALOGUE['label-reverted'].remedy, '--keep');
});

test.run();
