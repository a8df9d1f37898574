import * as assert from 'uvu/assert';
import { experiment, run } from '../testing/builders';
import { toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('one cause, one finding');

const NAMES = ['a', 'b', 'c'];
const wide = (parts = {}) =>
  toYaml(
    experiment({
      container: { command: ['fit', ...NAMES.map((name) => `\${trialParameters.${name}}`)] },
      template: { trialParameters: NAMES.map((name) => ({ name, reference: name })) },
      spec: {
        parameters: NAMES.map((name) => ({
          name,
          parameterType: 'int',
          feasibleSpace: { min: '1', max: '9' },
        })),
        ...parts,
      },
    }),
  );
const warnings = (text, spec = {}) =>
  run(text, spec).findings.filter(({ severity }) => severity !== 'info');
const codes = (text, spec = {}) => warnings(text, spec).map(({ code }) => code);

for (const [key, misspelt] of Object.entries({
  trialParameters: 'trialParams',
  primaryContainerName: 'primaryContainer',
  trialSpec: 'trailSpec',
  objective: 'objectve',
  feasibleSpace: 'feasableSpace',
}))
  test(`${misspelt} draws one finding, which names ${key}`, () => {
    const found = warnings(wide().replace(`${key}:`, `${misspelt}:`));
    assert.equal(
      found.map(({ code }) => code),
      ['unknown-field'],
    );
    assert.match(found[0].message, `"${key}"`);
  });

test('undeclared parameters are named together, and hide only what follows from them', () => {
  const found = warnings(
    wide({ maxTrialCount: 0 }).replace(/ {4}trialParameters:\n( {4}[ -].*\n)+/, ''),
  );
  assert.equal(
    found.map(({ code }) => code),
    ['trial-parameter-undeclared', 'trial-counts'],
  );
  assert.is(found[0].severity, 'error');
  assert.match(found[0].message, 'a, b, c');
});

test('a cause that is suppressed hides nothing, and neither does one in another part', () => {
  const misspelt = wide({ maxTrialCount: 0 }).replace('trialParameters:', 'trialParams:');
  assert.equal(codes(misspelt), ['unknown-field', 'trial-counts']);
  assert.equal(codes(misspelt, { findings: { suppress: ['unknown-field'] } }), [
    'trial-parameter-undeclared',
    'trial-counts',
  ]);
});

test.run();
