import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render, revert } from '../../index';
import { filesIn } from '../../testing/folders';
import { sweepsIn } from '../../testing/laws';
import { EMPTY_LOCK, locking } from '../../testing/locks';
import { ROOT } from '../../testing/paths';
import { objectsIn, readAll } from '../../testing/second-reader';
import { suite } from '../../testing/suite';
import { LOCK_VERSION } from '.';

const test = suite('locks that releases wrote');

/** Release 0.3 rendered `source.yaml` as `delivered.yaml`. Each lock is of that render. */
const files = filesIn(join(ROOT, 'testdata', 'formats', 'v3', 'locks'));
const source = files['source.yaml'];
const delivered = sweepsIn(files['delivered.yaml'], { all: true });
/** A config under which a new hydration would give other specs. */
const set = { 'istio.mode': 'disabled', 'collector.registry': 'mirror.example' };

for (let version = 1; version <= LOCK_VERSION; version++) {
  const lock = files[`lock-v${version}.yaml`];

  test(`version ${version} gives each Experiment its name and spec, and they revert`, () => {
    const { output } = render(source, { context: lock, set });
    assert.equal(sweepsIn(output, { all: true }), delivered);
    const isUnmarked = ({ metadata }) => metadata.name !== 'marked';
    assert.equal(
      objectsIn(revert(output, { force: true }).output).filter(isUnmarked),
      objectsIn(source).filter(isUnmarked),
    );
  });

  test(`version ${version} is rewritten in the current version, alone or by the next render`, () => {
    const { output } = render(source, { context: lock, set });
    for (const input of [lock, output]) {
      const rewritten = locking(input, { replaced: lock, context: source });
      assert.equal(rewritten.findings, []);
      assert.equal(readAll(rewritten.output), readAll(files[`lock-v${LOCK_VERSION}.yaml`]));
    }
  });
}

test('the marked entry of version 1 is not dropped when its source is missing', () => {
  const [{ code, line }] = locking(files['lock-v1.yaml']).findings;
  assert.is(code, 'cannot-lock');
  assert.match(files['lock-v1.yaml'].split('\n')[line - 1], '"name":"marked"');
});

test('a search and replace in version 1 does not hide that the source has changed', () => {
  const bumped = (text) => text.replaceAll('trainer:1', 'trainer:2');
  const names = (context) =>
    sweepsIn(render(bumped(source), { context }).output, { all: true }).map(({ name }) => name);
  assert.equal(names(bumped(files['lock-v1.yaml'])), names(EMPTY_LOCK));
});

test.run();
