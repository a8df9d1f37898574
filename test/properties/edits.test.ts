import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { render, revert } from '../../fn/index';
import { configText, NOTHING_LIVE } from '../../fn/testing/builders';
import { objectsIn, readAll, toYaml } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';
import { GENERATED_EDITS, merged, MERGES, OWN_EDITS, SOURCES, withoutRecord } from './edits';
import { holds } from '../../fn/testing/seeded';

const test = suite('edits to hydrated files');

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const someOf = (table, minLength) => fc.uniqueArray(oneOf(table), { minLength, maxLength: 3 });
const config = fc.record({
  istio: fc.record({ mode: fc.constantFrom('native', 'wrap', 'ambient') }),
  collector: fc.record({ mode: fc.constantFrom('native', 'container', 'webhook') }),
  arguments: fc.constantFrom('auto', 'exact'),
  sidecars: fc.record({ promote: fc.constantFrom([], ['helper']) }),
  names: fc.record({ hashSuffix: fc.boolean() }),
});

function edited(object, names, table = OWN_EDITS) {
  const copy = JSON.parse(JSON.stringify(object));
  for (const name of names) table[name](copy);
  return copy;
}

const anew = (spec) => ({ config: configText(spec), keep: NOTHING_LIVE, set: { rehydrate: '*' } });

function hydrated(object, spec) {
  const { ok, output, findings } = render(toYaml(object), anew(spec));
  assert.ok(ok, JSON.stringify(findings));
  return objectsIn(output)[0];
}

/** With templates as values, and named items in order: where a moved one returns to is not promised. */
function comparable(value, key = '') {
  if (key.endsWith('.yaml')) return comparable(readAll(value)[0]);
  if (typeof value !== 'object') return value;
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([at, of]) => [at, comparable(of, at)]));
  const items = value.map((item) => comparable(item));
  return items.sort((left, right) => (left.name ?? '').localeCompare(right.name ?? ''));
}

/** Runs a command, and then, if it fails, the one that its errors name. */
function withWayOut(command) {
  const first = command({});
  if (first.ok) return { object: objectsIn(first.output)[0], wasForced: false };
  for (const { remedy } of first.findings) assert.match(remedy, '--force');
  const { ok, output, findings } = command({ force: true });
  assert.ok(ok, JSON.stringify(findings));
  assert.ok(findings.some(({ code }) => code === 'generated-text-dropped'));
  return { object: objectsIn(output)[0], wasForced: true };
}

/** Both commands have to treat `stored` as they would `source`. Says whether either needed force. */
function assertKeeps(stored, source, spec) {
  const text = toYaml(stored);
  const reverted = withWayOut((options) => revert(text, options));
  deepStrictEqual(comparable(reverted.object), comparable(source));
  const rendered = withWayOut((options) => render(text, { ...anew(spec), ...options }));
  deepStrictEqual(comparable(rendered.object), comparable(hydrated(reverted.object, spec)));
  return reverted.wasForced || rendered.wasForced;
}

test("edits of the user's own values are kept, with no error", () => {
  holds(100, [oneOf(SOURCES), config, someOf(OWN_EDITS, 1)], (name, spec, edits) => {
    const stored = edited(hydrated(SOURCES[name], spec), edits);
    assert.not.ok(assertKeeps(stored, edited(SOURCES[name], edits), spec));
  });
});

test('beside edits of generated text, they are kept by the command that the error names', () => {
  let forced = 0;
  holds(
    60,
    [oneOf(SOURCES), config, someOf(OWN_EDITS, 0), someOf(GENERATED_EDITS, 1)],
    (name, spec, own, generated) => {
      const stored = edited(edited(hydrated(SOURCES[name], spec), own), generated, GENERATED_EDITS);
      forced += Number(assertKeeps(stored, edited(SOURCES[name], own), spec));
    },
  );
  assert.ok(forced > 15, `only ${forced} needed --force`);
});

test('so they are after a merge of two branches that were each edited and rendered', () => {
  const branch = fc.record({ edit: oneOf(OWN_EDITS), image: fc.constantFrom('a:1', 'a:2') });
  const withImage = (spec, StdOut) => ({
    ...spec,
    names: {},
    collector: { ...spec.collector, images: { StdOut } },
  });
  holds(50, [oneOf(SOURCES), config, branch, branch, oneOf(MERGES)], (name, spec, a, b, merge) => {
    // No merge can tell what two branches meant by renaming one thing.
    fc.pre(![a, b].every(({ edit }) => /renamed|replaced/.test(edit)));
    // Nor can a merge by lines follow what one replaced and the other moved or edited within.
    const has = (word) => [a, b].some(({ edit }) => edit.includes(word));
    fc.pre(!(merge === 'byLines' && has('replaced') && has('reversed')));
    fc.pre(!(merge === 'byLines' && name === 'a ConfigMap' && has('entry replaced')));
    const base = hydrated(SOURCES[name], withImage(spec, 'a:1'));
    const [ours, theirs] = [a, b].map(({ edit, image }) =>
      hydrated(edited(base, [edit]), withImage(spec, image)),
    );
    const stored = merged(MERGES[merge], base, ours, theirs);
    fc.pre(stored !== undefined);
    const image = [a.image, b.image].sort().at(-1);
    assertKeeps(
      stored,
      edited(SOURCES[name], [...new Set([a.edit, b.edit])]),
      withImage(spec, image),
    );
  });
});

/** Every key and item of `part` is in `whole`. Text may have been added to. */
function isWithin(part, whole) {
  if (typeof part === 'string') return whole?.startsWith(part);
  if (typeof part !== 'object') return part === whole;
  if (!Array.isArray(part))
    return Object.keys(part).every((key) => isWithin(part[key], whole?.[key]));
  return part.length === whole?.length && part.every((item, index) => isWithin(item, whole[index]));
}

test('with the record lost, --force takes out every script and keeps every value', () => {
  holds(40, [oneOf(SOURCES), config, someOf(OWN_EDITS, 0)], (name, given, edits) => {
    const spec = { ...given, sidecars: {} };
    const source = edited(SOURCES[name], edits);
    const stored = hydrated(source, spec);
    withoutRecord(stored);
    const { object } = withWayOut((options) => revert(toYaml(stored), options));
    assert.not.match(JSON.stringify(object), /katib.hydrate/i);
    assert.ok(isWithin(comparable(source), comparable(object)), toYaml(object));
    hydrated(object, spec);
  });
});

test.run();
