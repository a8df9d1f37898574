import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { hydrateResourceList, render, revert } from '../../index';
import { runOnStream } from '../../pipeline';
import { configText, experiment, NOTHING_LIVE, resourceList } from '../../testing/builders';
import { sweepsIn } from '../../testing/laws';
import { EMPTY_LOCK, fromCluster, locking, lockOf } from '../../testing/locks';
import { assumeServed, config, manifests } from '../../testing/manifests';
import { objectsIn, readAll, toYaml } from '../../testing/second-reader';
import { holds } from '../../testing/seeded';
import { suite } from '../../testing/suite';

const test = suite('the lock');

const named = (name, parts = {}) => experiment({ metadata: { name }, ...parts });
const SOURCE = toYaml(experiment());
const EDITED = SOURCE.replace('trainer:1', 'trainer:2');
const LIVE = render(SOURCE).output;
const WRAP = { 'istio.mode': 'wrap' };
const HASHED = { 'names.hashSuffix': true };

const experimentIn = (text) => objectsIn(text).find(({ kind }) => kind === 'Experiment');
const entriesOf = (lock) => readAll(lock)[0].experiments ?? [];
const problems = ({ findings }) => findings.filter(({ severity }) => severity !== 'info');
const checked = (text, lock, settings = []) =>
  problems(
    runOnStream([{ name: 'in', text }], {
      context: [{ name: 'lock.yaml', text: lock }],
      settings: settings.map(([key, value]) => ({ key, value, place: {} })),
      isCheck: true,
    }),
  );
/** What a team runs before each commit. */
const relocked = (source, lock, set = {}) =>
  lockOf(render(source, { context: lock, set }).output, { replaced: lock });

test('a lock works in the input, the context, --keep and a ResourceList, and is never printed', () => {
  const lock = lockOf(LIVE);
  assert.fixture(render(`${lock}---\n${SOURCE}`, { set: WRAP }).output.replace(/^---\n/, ''), LIVE);
  assert.fixture(render(SOURCE, { set: WRAP, context: lock }).output, LIVE);
  assert.fixture(render(SOURCE, { set: WRAP, keep: lock }).output, LIVE);
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', data: WRAP };
  const { output } = hydrateResourceList(
    resourceList([...objectsIn(lock), experiment()], settings),
  );
  assert.equal(readAll(output)[0].items, [...objectsIn(lock), ...objectsIn(LIVE)]);
});

test('for any Experiment and any change of config, a lock gives the spec back, and that reverts', () => {
  holds(40, [manifests, config, config, fc.boolean()], (objects, first, second, undoRecord) => {
    assumeServed(objects, first, second);
    const source = toYaml(...objects);
    const live = render(source, { config: configText({ ...first, undoRecord }) }).output;
    const lock = lockOf(live, { context: source });
    const { output } = render(source, { config: configText(second), context: lock });
    assert.equal(sweepsIn(output, { all: true }), sweepsIn(live, { all: true }));
    assert.fixture(lockOf(live, { context: source, replaced: lock }), lock);
    if (undoRecord) assert.equal(experimentIn(revert(output).output), experimentIn(source));
  });
});

test('a lock holds any text, and depends on neither the order of the input nor the trial counts', () => {
  const source = { fileSystemPath: { kind: 'File', path: "/it's \u0085 \u2028 é 😀 #/m" } };
  const odd = named('odd', {
    spec: { metricsCollectorSpec: { collector: { kind: 'File' }, source } },
  });
  const live = render(toYaml(odd, named('0123'))).output;
  const again = render(toYaml(named('0123', { spec: { maxTrialCount: 3 } }), odd)).output;
  assert.fixture(lockOf(again), lockOf(live));
  const kept = render(toYaml(odd, named('0123')), { set: WRAP, context: lockOf(live) });
  assert.fixture(kept.output, live);
});

test('a plain Job takes under 2 KB of a lock, and its scripts are stored once', () => {
  const lockFor = (count) => {
    const objective = (index) => ({ type: 'minimize', objectiveMetricName: `loss-${index}` });
    const sweeps = Array.from({ length: count }, (_, index) =>
      named(`sweep-${index}`, { spec: { objective: objective(index) } }),
    );
    return lockOf(render(toYaml(...sweeps)).output);
  };
  const [one, many] = [1, 50].map(lockFor);
  assert.ok(many.length < 50 * 2000, `${many.length} bytes`);
  assert.equal(readAll(many)[0].scripts, readAll(one)[0].scripts);
});

test('an edited source renders, and check says that the lock is out of date until it is taken anew', () => {
  const lock = lockOf(LIVE);
  assert.equal(render(EDITED, { context: lock, set: WRAP }), render(EDITED, { set: WRAP }));
  const [{ code, severity, message }] = checked(EDITED, lock);
  assert.equal([code, severity], ['lock-incomplete', 'warning']);
  assert.match(message, 'Katib will refuse the edit if the sweep is running');
  assert.equal(checked(EDITED, relocked(EDITED, lock)), []);
  const rehydrated = checked(SOURCE, lock, [
    ['rehydrate', 'tune'],
    ['istio.mode', 'wrap'],
  ]);
  assert.match(rehydrated[0].message, 'another spec');
});

test('given as --against, a lock fails an edit and a new hydration', () => {
  const against = lockOf(LIVE);
  const codes = (text, set = {}) =>
    problems(render(text, { against, set })).map(({ code }) => code);
  assert.equal(codes(SOURCE), []);
  assert.equal(codes(EDITED), ['live-experiment-changed']);
  assert.equal(codes(SOURCE, WRAP), ['live-experiment-changed']);
});

test('a search and replace over the repository changes the source, and so a hashed name', () => {
  const first = render(SOURCE, { context: EMPTY_LOCK, set: HASHED }).output;
  const context = lockOf(first).replaceAll('trainer:1', 'trainer:2');
  assert.fixture(
    render(EDITED, { context, set: HASHED }).output,
    render(EDITED, { context: EMPTY_LOCK, set: HASHED }).output,
  );
});

test('a search and replace in the additions or scripts is an error, which a lock from the cluster fixes', () => {
  for (const [from, to] of [
    [':v0.19.0', ':v0.20.0'],
    ['katib-hydrate wrapper', 'our wrapper'],
  ]) {
    const edited = lockOf(LIVE).replace(from, to);
    assert.is(render(SOURCE, { context: edited }).findings[0].code, 'invalid-lock');
    assert.fixture(lockOf(fromCluster(LIVE), { replaced: edited }), lockOf(LIVE));
  }
});

for (const set of [{}, HASHED])
  test(`undoing an edit brings back the spec that may be live, under ${JSON.stringify(set)}`, () => {
    const first = render(SOURCE, { context: EMPTY_LOCK, set }).output;
    const edited = render(EDITED, { context: lockOf(first), set }).output;
    const { output: lock, findings } = locking(edited, { replaced: lockOf(first) });
    assert.match(findings[0].message, /team\/tune.* is superseded/);
    assert.fixture(render(SOURCE, { context: lock, set: { ...set, ...WRAP } }).output, first);
    assert.equal(locking(edited, { replaced: lock }), { output: lock, findings: [] });
  });

test('a listing of the cluster drops what is not live, with its scripts, and names each', () => {
  const wrapped = render(toYaml(named('draft')), { set: WRAP }).output;
  const replaced = lockOf(`${LIVE}---\n${wrapped}`);
  const { output, findings } = locking(fromCluster(LIVE), { replaced });
  assert.fixture(output, lockOf(LIVE));
  assert.equal(findings.length, 1);
  assert.match(findings[0].message, /team\/draft .* is dropped/);
  assert.fixture(lockOf(NOTHING_LIVE, { replaced }), EMPTY_LOCK);
});

test("the cluster's copy, with its defaults and its order of keys, changes no line", () => {
  const sortKeys = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  for (const undoRecord of [true, false]) {
    const live = render(SOURCE, { set: { undoRecord } }).output;
    const replaced = lockOf(live, { context: SOURCE });
    const [object] = objectsIn(live);
    const stored = JSON.stringify(
      { ...object, spec: { ...object.spec, resumePolicy: 'Never' } },
      sortKeys,
    );
    const result = locking(fromCluster(stored), { replaced, context: SOURCE });
    assert.equal(result, { output: replaced, findings: [] });
  }
});

test('a listing of one namespace, or a single object, drops no entry from elsewhere', () => {
  const elsewhere = render(toYaml(experiment({ metadata: { namespace: 'other' } }))).output;
  const replaced = lockOf(`${LIVE}---\n${elsewhere}`);
  assert.fixture(lockOf(fromCluster(LIVE), { replaced }), replaced);
  const both = lockOf(render(toYaml(experiment(), named('second'))).output);
  const [single] = readAll(fromCluster(LIVE))[0].items;
  assert.fixture(lockOf(toYaml(single), { replaced: both }), both);
});

test('of two specs for one source, lock takes the one that the render gives, or stops and names both', () => {
  const wrapped = render(SOURCE, { set: WRAP }).output;
  const both = `${lockOf(LIVE)}---\n${lockOf(wrapped)}`;
  for (const [{ code, message, line }] of [
    locking(both).findings,
    render(SOURCE, { context: both }).findings,
  ]) {
    assert.is(code, 'lock-conflict');
    assert.match(message, /:\d+ give the same version of team\/tune/);
    assert.not.match(message, `:${line} `);
  }
  const { output, findings } = locking(wrapped, { replaced: both });
  assert.equal(entriesOf(output), entriesOf(lockOf(wrapped)));
  assert.match(findings[0].message, 'is replaced');
});

test('a script outlives its last entry, since another branch may add an entry that uses it', () => {
  const base = lockOf(LIVE);
  const rehydrated = readAll(relocked(SOURCE, base, { ...WRAP, rehydrate: 'tune' }))[0];
  const other = toYaml(named('other'));
  rehydrated.experiments.push(...entriesOf(lockOf(render(other).output)));
  assert.fixture(
    render(other, { context: toYaml(rehydrated), set: WRAP }).output,
    render(other).output,
  );
});

test('an Experiment that was never hydrated has only its hash, and stays as it is', () => {
  const defaulted = experiment({ spec: { resumePolicy: 'Never', parallelTrialCount: 3 } });
  const context = lockOf(fromCluster(toYaml(defaulted)));
  assert.equal(entriesOf(context).map(Object.keys), [['name', 'namespace', 'withDefaults']]);
  assert.equal(sweepsIn(render(SOURCE, { context }).output), sweepsIn(SOURCE, { all: true }));
});

test('plain source is refused, also beside a hydrated Experiment', () => {
  for (const text of [SOURCE, `${render(toYaml(named('other'))).output}---\n${SOURCE}`])
    assert.match(locking(text).findings[0].message, 'neither hydrated nor from a cluster');
});

test('lock needs the exact source under undoRecord: false, and where a generated container has been given variables', () => {
  const marked = render(SOURCE, { set: { undoRecord: false } }).output;
  for (const context of ['', EDITED])
    assert.is(locking(marked, { context }).findings[0].code, 'cannot-lock');
  const [injected] = objectsIn(LIVE);
  injected.spec.trialTemplate.trialSpec.spec.template.spec.initContainers[0].env = [
    { name: 'A', value: 'b' },
  ];
  assert.is(locking(fromCluster(toYaml(injected))).findings[0].code, 'cannot-lock');
});

test('of two live Experiments from one source, the newer is kept', () => {
  const [older, newer] = ['01', '02'].map((month) => {
    const hashed = render(SOURCE, { context: EMPTY_LOCK, set: HASHED }).output;
    const { name } = objectsIn(hashed)[0].metadata;
    const [object] = objectsIn(hashed.replaceAll(name.slice(-7), `${20 - month}00000`));
    object.metadata.creationTimestamp = `2030-${month}-01T00:00:00Z`;
    return object;
  });
  const { output } = render(SOURCE, { context: lockOf(toYaml(newer, older)), set: HASHED });
  assert.is(objectsIn(output)[0].metadata.name, newer.metadata.name);
});

test('a later suffix is not taken for a hash, though it is as long as one', () => {
  const context = lockOf(LIVE.replace('name: tune', 'name: tune-staging'));
  assert.fixture(render(SOURCE, { context }).output, LIVE);
});

test('check warns of a lock that was taken after a later prefix, on the source and on the build', () => {
  const prefixed = LIVE.replace('name: tune', 'name: prod-tune');
  for (const input of [SOURCE, prefixed])
    assert.is(checked(input, lockOf(prefixed))[0].code, 'lock-incomplete');
});

test('a lock from a later release is refused by its version', () => {
  const context = EMPTY_LOCK.replace('version: 2', 'version: 3');
  assert.match(render(SOURCE, { context }).findings[0].message, 'it has version 3');
});

test.run();
