import { deepStrictEqual } from 'node:assert';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import { VERSION } from './record';
import { filesIn } from '../testing/folders';
import { ROOT } from '../testing/paths';
import { commentsIn, objectsIn } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('what releases wrote');

const FORMATS = join(ROOT, 'testdata', 'formats');
const files = filesIn(FORMATS);
const frozen = Object.keys(files).flatMap((name) =>
  name.endsWith('hydrated.yaml') ? [dirname(name)] : [],
);

const sweepsIn = (text) =>
  objectsIn(text).flatMap(({ kind, metadata, spec }) =>
    kind === 'Experiment' ? [[metadata.name, spec]] : [],
  );

test('each version has every kind of change', () => {
  for (const version of readdirSync(FORMATS)) {
    const text = files[join(version, 'every-change', 'hydrated.yaml')];
    for (const kind of ['new', 'fill', 'add', 'set', 'append', 'drop', 'move', 'spell'])
      assert.match(text, `["${kind}",`);
  }
});

test('every version of the record has a folder', () => {
  assert.equal(
    readdirSync(FORMATS).sort(),
    Array.from({ length: VERSION }, (_, index) => `v${index + 1}`),
  );
});

for (const folder of frozen) {
  const [source, config, hydrated] = ['source', 'config', 'hydrated'].map(
    (name) => files[join(folder, `${name}.yaml`)],
  );

  test(`${folder} is still what its source renders to, and renders to itself`, () => {
    assert.fixture(render(source, { config }).output, hydrated);
    assert.fixture(render(hydrated, { config }).output, hydrated);
  });

  if (sweepsIn(source).length > 0)
    test(`${folder} has Experiments that --keep knows for those of its source`, () => {
      const other = { config, set: { 'istio.mode': 'ambient' } };
      const { output } = render(source, { ...other, keep: hydrated });
      deepStrictEqual(sweepsIn(output), sweepsIn(hydrated));
    });

  if (hydrated.includes('"undo":false')) {
    test(`${folder} passes through any render, and cannot be reverted`, () => {
      assert.fixture(render(hydrated).output, hydrated);
      assert.is(revert(hydrated).findings[0].code, 'no-undo-record');
    });
    continue;
  }

  test(`${folder} reverts to its source`, () => {
    const { output } = revert(hydrated);
    deepStrictEqual(new Set(objectsIn(output)), new Set(objectsIn(source)));
    assert.equal(commentsIn(output), commentsIn(source));
  });
}

test('the first quickstart reverts byte for byte', () => {
  assert.fixture(revert(files['v1/hydrated.yaml']).output, files['v1/source.yaml']);
});

test.run();
