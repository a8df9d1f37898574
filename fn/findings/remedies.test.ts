/** Law 10: a setting may clear a finding only by changing what is delivered. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as assert from 'uvu/assert';
import { experiment } from '../testing/builders';
import { deliveredBy } from '../testing/delivered';
import { casesOf } from '../testing/finding-cases';
import { ROOT } from '../testing/paths';
import { suite } from '../testing/suite';
import { CATALOGUE, CODES } from './catalogue';

const test = suite('remedies that name a setting');

/** These findings are not about a pod, so their remedies cannot change one. */
const NOT_OF_A_POD = {
  'setting-has-no-target': 'It says that the setting changes nothing.',
  'sidecar-not-promoted': 'It says that the setting changes nothing.',
  'namespace-protected': 'It says that the setting changes nothing.',
  'live-experiment-changed': 'It is about a name that is taken in the cluster.',
};

/** A way that only declines the fixes counts as a suppression, which the law allows. */
const DECLINES = { 'own-collector-hangs': 'set it to true' };

const PREFIX = 'katib-hydrate.dev/';
const SHORT_FORMS = { 'istio.mode': `${PREFIX}istio`, 'collector.mode': `${PREFIX}collector` };
const SCHEMA = JSON.parse(readFileSync(join(ROOT, 'schemas', 'katib-hydrate.schema.json'), 'utf8'));

/** Every setting but `findings`, since the law allows suppression, and `revert`, which in a remedy names the command. */
const SETTINGS = Object.entries(SCHEMA.properties.spec.properties)
  .filter(([name]) => name !== 'findings' && name !== 'revert')
  .flatMap(([name, { properties }]) =>
    properties ? Object.keys(properties).map((key) => `${name}.${key}`) : [name],
  );

function settingsNamedIn(remedy) {
  const words = remedy.match(/[\w./-]*\w/g);
  return SETTINGS.filter((name) => words.includes(name) || words.includes(SHORT_FORMS[name]));
}

const listOf = ({ objects }) => (Array.isArray(objects) ? objects : []);

/** The values that an input gives a setting: in its config, on the command line, or in the annotations of its objects. */
function valuesOf(setting, input) {
  const inConfig = setting.split('.').reduce((value, key) => value?.[key], input.config);
  const annotated = listOf(input).flatMap(({ metadata }) => {
    const lines = metadata?.annotations?.[`${PREFIX}set`]?.split('\n') ?? [];
    const own = lines.filter((line) => line.startsWith(setting));
    return [...own, metadata?.annotations?.[SHORT_FORMS[setting]]];
  });
  return [inConfig, input.set?.[setting], ...annotated].filter((value) => value !== undefined);
}

function withoutSettings(input) {
  const objects = listOf(input).map((object) => {
    const others = Object.entries(object.metadata?.annotations ?? {}).filter(
      ([key]) => !key.startsWith(PREFIX),
    );
    return { ...object, metadata: { ...object.metadata, annotations: others } };
  });
  return [objects.length > 0 ? objects : input.objects, input.keep];
}

/** The cases whose two inputs differ in settings alone. An input that is a function cannot be inspected, and is left out. */
function casesOfSettings(code) {
  return casesOf(code).flatMap(([before, after, quote]) => {
    if (code in DECLINES && quote === DECLINES[code]) return [];
    const pair = [before, after];
    if (pair.some((input) => typeof input === 'function')) return [];
    const [drawing, remedied] = pair.map((input) => (input.objects ? input : { objects: input }));
    const changed = SETTINGS.filter(
      (name) => !isDeepStrictEqual(valuesOf(name, drawing), valuesOf(name, remedied)),
    );
    const isAlike = isDeepStrictEqual(withoutSettings(drawing), withoutSettings(remedied));
    return isAlike && changed.length > 0 ? [{ drawing, remedied, changed }] : [];
  });
}

for (const code of CODES.filter((one) => !(one in NOT_OF_A_POD))) {
  const cases = casesOfSettings(code);

  for (const setting of settingsNamedIn(CATALOGUE[code].remedy))
    test(`${code} has a case that is cleared by ${setting}, and nothing but settings`, () => {
      assert.ok(cases.some(({ changed }) => changed.includes(setting)));
    });

  for (const [index, { drawing, remedied, changed }] of cases.entries())
    test(`${changed.join(' and ')} changes what is delivered in case ${index + 1} of ${code}`, () => {
      const delivered = deliveredBy(remedied);
      assert.ok(delivered);
      assert.not.equal(delivered, deliveredBy(drawing));
    });
}

test('settings are found in a remedy however it spells them', () => {
  const remedy = `Set collector.route. Add a jobKinds entry, or annotate it with ${PREFIX}istio: wrap.`;
  assert.equal(settingsNamedIn(remedy), ['istio.mode', 'collector.route', 'jobKinds']);
});

test('a setting that reaches no pod delivers the same', () => {
  const objects = [experiment()];
  assert.is(deliveredBy({ objects }).trials[0].pods.length, 1);
  for (const config of [{ undoRecord: false }, { order: { syncWaves: true } }])
    assert.equal(deliveredBy({ objects, config }), deliveredBy({ objects }));
});

test('every finding that is excused is in the catalogue', () => {
  assert.equal(
    Object.keys(NOT_OF_A_POD).filter((code) => !CODES.includes(code)),
    [],
  );
});

test.run();
