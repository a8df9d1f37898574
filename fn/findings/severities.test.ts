/** Holds the severities that the catalogue declares to those that findings really have. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../index';
import { experiment, NOTHING_LIVE, run } from '../testing/builders';
import { casesOf, findingsOfInput } from '../testing/finding-cases';
import { SEVERITY_CASES } from '../testing/finding-cases/severities';
import { filesIn } from '../testing/folders';
import { ROOT } from '../testing/paths';
import { suite } from '../testing/suite';
import { CODES, severitiesOf } from './catalogue';

const test = suite('severities');

function findingsOfCases() {
  const pairs = CODES.flatMap(casesOf).flatMap(([drawing, remedied]) => [drawing, remedied]);
  const others = Object.values(SEVERITY_CASES).flatMap(Object.values);
  return [...new Set([...pairs, ...others])].flatMap(findingsOfInput);
}

function findingsOfGoldens() {
  const folder = join(ROOT, 'testdata', 'cases');
  return readdirSync(folder).flatMap((name) => {
    const files = filesIn(join(folder, name));
    const options = { config: files['config.yaml'], keep: NOTHING_LIVE };
    return render(files['input.yaml'], options).findings;
  });
}

const ALL_FINDINGS = [...findingsOfCases(), ...findingsOfGoldens()];

for (const code of CODES) {
  test(`${code} is drawn with each severity that it declares, and with no other`, () => {
    const drawn = ALL_FINDINGS.filter((found) => found.code === code);
    const severities = new Set(drawn.map(({ severity }) => severity));
    const hint =
      'each severity in the entry needs a case in fn/testing/finding-cases, and the reverse';
    assert.equal([...severities].sort(), severitiesOf(code).sort(), hint);
  });
}

for (const [code, inputs] of Object.entries(SEVERITY_CASES)) {
  for (const [severity, input] of Object.entries(inputs)) {
    test(`the case for ${code} as ${severity} draws that`, () => {
      const drawn = findingsOfInput(input).map((found) => `${found.severity} ${found.code}`);
      assert.ok(drawn.includes(`${severity} ${code}`), `only ${drawn.join()}`);
    });
  }
}

test('suppression goes by the severity of the finding, and not by the usual one of its code', () => {
  const code = 'metric-never-matches';
  const suppressed = { findings: { suppress: [code] } };
  const severitiesFor = (names, config = {}) => {
    const [objectiveMetricName, ...additionalMetricNames] = names;
    const objective = { type: 'minimize', objectiveMetricName, additionalMetricNames };
    const { findings } = run([experiment({ spec: { objective } })], config);
    return findings
      .filter((found) => found.severity !== 'info')
      .map((found) => `${found.severity} ${found.code}`);
  };
  assert.equal(severitiesFor(['loss', 'val/loss']), [`warning ${code}`]);
  assert.equal(severitiesFor(['loss', 'val/loss'], suppressed), []);
  assert.equal(severitiesFor(['val/loss'], suppressed), [`error ${code}`]);
});

test('an annotation that suppresses such a warning still does once the object is hydrated', () => {
  const annotations = { 'katib-hydrate.dev/set': 'findings.suppress=metric-never-matches' };
  const objective = {
    type: 'minimize',
    objectiveMetricName: 'loss',
    additionalMetricNames: ['val/loss'],
  };
  const first = run([experiment({ metadata: { annotations }, spec: { objective } })]);
  for (const { findings } of [first, run(first.output)]) {
    assert.equal(
      findings.filter(({ severity }) => severity !== 'info'),
      [],
    );
  }
});

test.run();
