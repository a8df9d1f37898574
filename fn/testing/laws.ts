/** The laws of docs/architecture.md, judged with a second YAML reader. */
import fs from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { deepStrictEqual } from 'node:assert';
import * as assert from 'uvu/assert';
import { hydrateResourceList, render, revert } from '../index';
import { configText } from './builders';
import { assertOnlyChangedLinesDiffer } from './changed-lines';
import { outputOf } from './cli';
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

const rendered = [];

/** Renders `input`, which holds no local config, and checks every law but the fourth. Returns the hydration. */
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
  assertOnce(input, output, otherConfigs);
  rendered.push({ input, config, result });
  assertAllOrNothing(input, config);
  return result;
}

/** Law 4, on all that `assertLaws` has rendered: another process, elsewhere and in another order, gives the same. */
export function assertStable() {
  const cases = rendered.splice(0).reverse();
  assert.ok(cases.length > 0);
  const program = `
    const { render } = require(${JSON.stringify(join(__dirname, '..', 'index.ts'))});
    const cases = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
    console.log(JSON.stringify(cases.map(([input, config]) => render(input, { config }))));`;
  const results = outputOf(process.execPath, [...process.execArgv, '--eval', program], {
    input: JSON.stringify(cases.map(({ input, config }) => [input, config])),
    env: { LC_ALL: 'tr_TR.UTF-8', TZ: 'Pacific/Chatham' },
  });
  for (const [index, result] of JSON.parse(results).entries())
    deepStrictEqual(result, JSON.parse(JSON.stringify(cases[index].result)), 'law 4: stable');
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

function assertReversible(input, output, otherConfigs) {
  const reverted = revert(output).output;
  deepStrictEqual(valuesOf(reverted), valuesOf(input), 'law 3: revert restores the value');
  deepStrictEqual(commentsIn(reverted), commentsIn(input), 'law 3: revert keeps the comments');
  for (const config of otherConfigs) {
    const direct = render(input, { config });
    const indirect = render(output, { config, set: { rehydrate: '*' } });
    assert.is(indirect.ok, direct.ok);
    deepStrictEqual(valuesOf(indirect.output), valuesOf(direct.output), 'law 3: g(f(x)) = g(x)');
  }
}

/** The name and the immutable spec of each Experiment that has a record or a mark, or of all. */
export const sweepsIn = (text, { all = false } = {}) =>
  valuesOf(text)
    .filter(({ kind, metadata }) => kind === 'Experiment' && metadata?.name)
    .filter(({ metadata }) => all || metadata.annotations?.[RECORD_ANNOTATION])
    .map(({ metadata: { namespace, name }, spec }) => ({
      namespace,
      name,
      spec: { ...spec, parallelTrialCount: 0, maxTrialCount: 0, maxFailedTrialCount: 0 },
    }));

function assertOnce(input, output, otherConfigs) {
  for (const config of otherConfigs.filter((other) => render(input, { config: other }).ok)) {
    for (const { output: again } of [
      render(output, { config }),
      render(input, { config, keep: output }),
    ])
      deepStrictEqual(sweepsIn(again), sweepsIn(output), 'law 9: once');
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
