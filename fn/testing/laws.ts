/** The laws of docs/architecture.md, judged with a second YAML reader. */
import { diffLines } from 'diff';
import fs from 'node:fs';
import { mock } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { deepStrictEqual } from 'node:assert';
import * as assert from 'uvu/assert';
import { hydrateResourceList, render, revert } from '../index';
import { configText } from './builders';
import { commentsIn, objectsIn, readAll } from './second-reader';

const RECORD_ANNOTATION = 'katib-hydrate.dev/applied';
const OTHER_CONFIGS = [
  configText({
    istio: { mode: 'wrap' },
    collector: { mode: 'webhook' },
    arguments: 'exact',
    order: { syncWaves: true },
  }),
  configText({
    istio: { mode: 'ambient' },
    collector: { mode: 'container' },
    webhooks: { pods: 'ignore', trialPods: 'skip' },
  }),
];

const identity = ({ apiVersion, kind, metadata }) =>
  [apiVersion, kind, metadata?.namespace, metadata?.name].join(' ');
const byIdentity = (objects) =>
  objects.toSorted((left, right) => identity(left).localeCompare(identity(right)));
const valuesOf = (text) => byIdentity(objectsIn(text));
const documentsOf = (text) =>
  text.replace(/^\ufeff/, '').split(/^(?:---|\.\.\.)(?:[ \t]+#.*)?(?:\r?\n|$)/m);

/** Renders `input`, which holds no local config, and checks every law. Returns the hydration. */
export function assertLaws(input, config = configText(), otherConfigs = OTHER_CONFIGS) {
  const result = hermetically(() => render(input, { config }));
  assert.ok(
    result.ok,
    JSON.stringify(result.findings.filter(({ severity }) => severity === 'error')),
  );
  const { output } = result;
  assertLossless(input, output);
  assert.fixture(render(output, { config }).output, output, 'law 2: idempotent');
  assertReversible(input, output, otherConfigs);
  assert.fixture(render(input, { config }).output, output, 'law 4: stable');
  assertAllOrNothing(input, config);
  return result;
}

export function assertLossless(input, output) {
  deepStrictEqual(
    valuesOf(output).map(identity),
    valuesOf(input).map(identity),
    'law 1: no object is dropped',
  );
  deepStrictEqual(commentsIn(output), commentsIn(input), 'law 1: no comment is dropped');
  const written = new Map(
    documentsOf(output).flatMap((text) =>
      objectsIn(text).map((object) => [identity(object), { text, object }]),
    ),
  );
  for (const text of documentsOf(input)) {
    const objects = objectsIn(text);
    const after = objects.map((object) => written.get(identity(object)));
    for (const [index, { object }] of after.entries()) {
      if (!object.metadata?.annotations?.[RECORD_ANNOTATION])
        deepStrictEqual(object, objects[index], 'law 1: no edit leaks');
    }
    // The members of a List may change places.
    if (objects.length !== 1) continue;
    if (isDeepStrictEqual(after[0].object, objects[0]))
      assert.fixture(after[0].text.trimEnd(), text.trimEnd(), 'law 1: byte for byte');
    else assertOnlyChangedLinesDiffer(text, after[0].text, objects[0], after[0].object);
  }
}

/** Each line that is gone has to hold brackets that were added to, an alias that was copied, or a value that changed or moved. */
function assertOnlyChangedLinesDiffer(before, after, oldValue, newValue) {
  const [oldLeaves, newLeaves] = [leavesOf(oldValue), leavesOf(newValue)];
  const count = (leaves, { id }) => leaves.filter((leaf) => leaf.id === id).length;
  const words = oldLeaves.flatMap((leaf) =>
    count(newLeaves, leaf) < count(oldLeaves, leaf) ? leaf.words : [],
  );
  const comments = commentsIn(before);
  const withoutComment = (line) =>
    line.replace(comments.find((comment) => line.trimEnd().endsWith(comment)) ?? '', '');
  const essence = (line) => withoutComment(line).replace(/^\s*(?:-(?:\s+|$))*|,?\s*$/g, '');
  const lines = (text) => text.split('\n').map(essence).join('\n') + '\n';
  const moved = new Set(after.split('\n').map(essence));
  const gone = diffLines(lines(before), lines(after)).flatMap(({ removed, value }) =>
    removed ? value.split('\n') : [],
  );
  const unexplained = gone.filter(
    (line) =>
      !moved.has(line) &&
      !/[[\]{}*&]|<<|^\|-?$/.test(line.replace(/\$\{.*?\}/g, '')) &&
      !words.some((word) => line.includes(word)),
  );
  deepStrictEqual(unexplained, [], 'law 1: only changed lines differ');
}

function leavesOf(value, keys = []) {
  if (Array.isArray(value) && value.length > 0)
    return value.flatMap((item) => leavesOf(item, keys));
  if (value?.constructor === Object && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...keys, key]));
  }
  const isDocument =
    typeof value === 'string' && keys[0] === 'data' && keys.length === 2 && /^\w+:/m.test(value);
  if (isDocument) return [...leavesOf(readAll(value)[0], keys), { id: value, words: [keys[1]] }];
  const pieces =
    typeof value === 'string'
      ? value
          .split(/['"\\\p{Cc}\u2028]/u)
          .map((piece) => piece.trim())
          .filter(Boolean)
      : [];
  return [
    {
      id: JSON.stringify([keys, value]),
      words: [
        keys.at(-1),
        ...pieces,
        ...(pieces.length === 0 && typeof value === 'string' ? ['"', "'"] : []),
      ],
    },
  ];
}

function assertReversible(input, output, otherConfigs) {
  const reverted = revert(output).output;
  deepStrictEqual(valuesOf(reverted), valuesOf(input), 'law 3: revert restores the value');
  deepStrictEqual(commentsIn(reverted), commentsIn(input), 'law 3: revert keeps the comments');
  for (const config of otherConfigs) {
    const [direct, indirect] = [render(input, { config }), render(output, { config })];
    assert.is(indirect.ok, direct.ok);
    deepStrictEqual(valuesOf(indirect.output), valuesOf(direct.output), 'law 3: g(f(x)) = g(x)');
  }
}

const BAD_EXPERIMENT =
  'apiVersion: kubeflow.org/v1beta1\nkind: Experiment\nmetadata: {name: bad}\nspec: {trialTemplate: 7}\n';

function assertAllOrNothing(input, config) {
  const spoiled = `${BAD_EXPERIMENT}---\n${input.replace(/^\ufeff/, '')}`;
  const { ok, output } = render(spoiled, { config });
  deepStrictEqual({ ok, output }, { ok: false, output: '' }, 'law 6: nothing is written');

  const items = objectsIn(spoiled)
    .map((object) => `- ${JSON.stringify(object)}\n`)
    .join('');
  const list = `kind: ResourceList\nfunctionConfig: ${JSON.stringify(readAll(config)[0])}\nitems:\n${items}`;
  const asFunction = hydrateResourceList(list);
  assert.not.ok(asFunction.ok);
  assert.ok(asFunction.output.startsWith(`${list}results:`), 'law 6: items come back unchanged');
}

function hermetically(work) {
  const forbidden = [
    [Date, 'now'],
    [Math, 'random'],
    [globalThis, 'fetch'],
    [fs, 'readFileSync'],
    [fs, 'openSync'],
    [fs, 'writeFileSync'],
  ];
  const spies = forbidden.map(([holder, name]) => mock.method(holder, name));
  try {
    const result = work();
    deepStrictEqual(
      spies.map((spy) => spy.mock.callCount()),
      spies.map(() => 0),
      'law 7: hermetic',
    );
    return result;
  } finally {
    mock.restoreAll();
  }
}
