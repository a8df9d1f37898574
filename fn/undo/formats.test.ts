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
