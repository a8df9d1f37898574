import { deepStrictEqual } from 'node:assert';
import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import { sweepsIn } from '../testing/laws';
import { NOTHING_LIVE } from '../testing/builders';
import { lockOf } from '../testing/locks';
import { RECORD_VERSION } from './record';
import { filesIn } from '../testing/folders';
import { ROOT } from '../testing/paths';
import { commentsIn, objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('what releases wrote');

const ALL = { all: true };
const FORMATS = join(ROOT, 'testdata', 'formats');
const files = filesIn(FORMATS);
const frozen = Object.keys(files).flatMap((name) =>
  name.endsWith('hydrated.yaml') ? [dirname(name)] : [],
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
    Array.from({ length: RECORD_VERSION }, (_, index) => `v${index + 1}`),
  );
});

for (const folder of frozen) {
  const [source, hydrated] = ['source', 'hydrated'].map(
    (name) => files[join(folder, `${name}.yaml`)],
  );
  const recorded = sweepsIn(hydrated);
  // Each is rendered under a config that never wrote it, and never would.
  const other = { set: { 'istio.mode': 'disabled' } };

  test(`${folder} renders with the names and specs of its Experiments unchanged`, () => {
    const { ok, output, findings } = render(hydrated, other);
    assert.ok(ok, JSON.stringify(findings));
    // Before version 3, an Experiment that needed no change got no record, so it looks like a source.
    const hadRecord = ({ name, namespace }) =>
      recorded.some((old) => old.name === name && old.namespace === namespace);
    deepStrictEqual(sweepsIn(output).filter(hadRecord), recorded);
    assert.fixture(render(output, other).output, output);
  });

  if (recorded.length > 0)
    test(`${folder} serves its source as --keep, and as a lock`, () => {
      // The changelog's upgrade step takes this setting out of a source.
      const upgraded = source.replace('edition=1', 'undoRecord=false');
      for (const keep of [hydrated, lockOf(hydrated, { context: source })])
        deepStrictEqual(
          sweepsIn(render(upgraded, { ...other, keep }).output, ALL),
          sweepsIn(hydrated, ALL),
        );
    });

  if (hydrated.includes('"undo":false')) {
    test(`${folder} passes through any render, and cannot be reverted`, () => {
      assert.fixture(render(hydrated).output, hydrated);
      assert.is(revert(hydrated).findings[0].code, 'no-undo-record');
    });
    continue;
  }

  test(`${folder} reverts to its source, also once its records are rewritten`, () => {
    for (const text of [hydrated, render(hydrated, other).output]) {
      const { output } = revert(text);
      deepStrictEqual(new Set(objectsIn(output)), new Set(objectsIn(source)));
      assert.equal(commentsIn(output), commentsIn(source));
    }
  });
}

test('an older record is rewritten as version 3, and goes on saying how old its pod is', () => {
  for (const [name, pod, code] of [
    ['v1/hydrated.yaml', 1, 'old-pod-kept'],
    ['v2/native/hydrated.yaml', 2, 'live-experiment-kept'],
  ]) {
    const options = { set: { 'istio.mode': 'disabled' } };
    const { output, findings } = render(render(files[name], options).output, options);
    const { annotations } = objectsIn(output).find(({ kind }) => kind === 'Experiment').metadata;
    const record = JSON.parse(annotations['katib-hydrate.dev/applied']);
    assert.equal([record.version, record.pod], [3, pod]);
    assert.ok(findings.some((found) => found.code === code));
  }
});

test('an older collector that the source has outgrown is an error, by metric, path or filter', () => {
  for (const version of ['v1', 'v2']) {
    const text = files[`${version}/container-file/hydrated.yaml`];
    for (const [edited, unread] of [
      [text.replace('objectiveMetricName: loss', 'objectiveMetricName: error'), 'the metric error'],
      [text.replace('path: /out/metrics.json', 'path: /out/other.json'), '/out/other.json'],
      [
        text.replace(/^( +)fileSystemPath:/m, '$1filter: {metricsFormat: ["(a)(b)"]}\n$&'),
        'by the filter',
      ],
    ]) {
      const [{ code, message }] = render(edited).findings;
      assert.is(code, 'kept-collector-stale');
      assert.match(message, unread);
    }
  }
});

test('a stored object still renders if its own settings suppress a finding that is gone', () => {
  const stored = objectsIn(files['v2/native/hydrated.yaml']).find(
    ({ kind }) => kind === 'Experiment',
  );
  stored.metadata.annotations['katib-hydrate.dev/set'] =
    'findings.suppress=old-edition,pod-cannot-start,live-experiment-kept';
  const { ok, findings } = render(toYaml(stored));
  assert.equal([ok, findings.filter(({ code }) => code === 'live-experiment-kept')], [true, []]);
});

test('the hash of a source, and so a hashed name, is what version 3 froze', () => {
  const [source, config, hydrated] = ['source', 'config', 'hydrated'].map(
    (name) => files[`v3/hashed-names/${name}.yaml`],
  );
  const namesIn = (text) => sweepsIn(text).map(({ name }) => name);
  assert.equal(namesIn(render(source, { config, keep: NOTHING_LIVE }).output), namesIn(hydrated));
});

test('the first quickstart reverts byte for byte', () => {
  assert.fixture(revert(files['v1/hydrated.yaml']).output, files['v1/source.yaml']);
});

test.run();
