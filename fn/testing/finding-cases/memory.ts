/** Findings about live Experiments and the memories of them. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { render, revert } from '../../index';
import { configText, experiment, hydrated, namespace, NOTHING_LIVE } from '../builders';
import { EMPTY_LOCK, fromCluster, locking, lockOf } from '../locks';
import { ROOT } from '../paths';
import { toYaml } from '../second-reader';
import { command, remedies, rendered } from './parts';

const LIVE = toYaml(experiment());
const RENAMED = experiment({ metadata: { name: 'tune-2' } });
const FAILED = toYaml({
  ...experiment(),
  status: { conditions: [{ type: 'Failed', status: 'True' }] },
});
const MORE = { spec: { maxTrialCount: 9 } };
const NOWHERE = experiment({ metadata: { namespace: undefined } });
const TWINS = toYaml(experiment(), experiment({ metadata: { namespace: 'other' } }));

const HASHED = { names: { hashSuffix: true } };
const ANEW = { rehydrate: 'tune' };
const of =
  (text, options = {}) =>
  () =>
    render(text, options).findings;

const released = (name) => readFileSync(join(ROOT, 'testdata', 'formats', name), 'utf8');
const [OLDEST, OLDEST_SOURCE] = ['v1/hydrated.yaml', 'v1/source.yaml'].map(released);
const OUTGROWN = OLDEST.replace(/objectiveMetricName: \w+/, 'objectiveMetricName: error');

function copied(annotations) {
  const [copy] = hydrated([experiment()]);
  copy.metadata.name = 'copy';
  Object.assign(copy.metadata.annotations, annotations);
  return [copy];
}

const reverted =
  (home, options = {}) =>
  () =>
    revert(render(toYaml(home, experiment())).output, options).findings;
const lockOfLive = () => lockOf(render(LIVE).output);
const checkedWith = (lock) => () =>
  command({ '-': LIVE, lock: lock() }, 'check', '--context', 'lock')();
const HYDRATED = render(LIVE).output;
const WRAPPED = render(LIVE, { set: { 'istio.mode': 'wrap' } }).output;
const MARKED = render(LIVE, { set: { undoRecord: false } }).output;
const MIRRORED = fromCluster(HYDRATED.replace('trainer:1', 'mirror/trainer:1'));
const SPARED = experiment({
  metadata: { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } },
});
const rivalLocks = () => `${lockOfLive()}---\n${lockOf(WRAPPED)}`;
const HASHED_FILES = { 'in.yaml': `${configText(HASHED)}---\n${LIVE}` };

export const MEMORY_CASES = {
  'live-experiment-changed': remedies(rendered([experiment()], {}, { against: WRAPPED }), {
    '--keep': rendered([experiment()], {}, { against: WRAPPED, keep: WRAPPED }),
    'a new name': rendered([RENAMED], {}, { against: LIVE }),
    rehydrate: rendered([experiment()], {}, { against: NOTHING_LIVE, keep: LIVE, set: ANEW }),
    'names.hashSuffix': rendered([experiment()], HASHED, { against: LIVE, keep: NOTHING_LIVE }),
  }),
  'live-counts-refused': remedies(rendered([experiment(MORE)], {}, { keep: FAILED }), {
    'Put the counts back': rendered([experiment()], {}, { keep: FAILED }),
    'a new name': rendered(
      [{ ...experiment(MORE), metadata: RENAMED.metadata }],
      {},
      { keep: FAILED },
    ),
  }),
  'live-experiment-ambiguous': [
    [
      rendered([NOWHERE], {}, { keep: TWINS }),
      rendered([NOWHERE], {}, { keep: TWINS, namespace: 'team' }),
    ],
  ],
  'label-reverted': remedies(reverted(namespace()), {
    'into its file': reverted(
      namespace('team', { 'katib.kubeflow.org/metrics-collector-injection': 'enabled' }),
    ),
    '--keep': reverted(namespace(), { keep: render(LIVE).output }),
  }),
  'live-experiment-kept': remedies(of(LIVE, { keep: LIVE }), {
    'a new name': of(toYaml(RENAMED), { keep: LIVE }),
    rehydrate: of(LIVE, { keep: LIVE, set: ANEW }),
  }),
  'old-pod-kept': remedies(of(OLDEST_SOURCE, { keep: OLDEST }), {
    'a new name': of(OLDEST_SOURCE.replace(/(kind: Experiment\n[^]*?name: )/, '$1new-'), {
      keep: OLDEST,
    }),
    rehydrate: of(OLDEST, { set: { rehydrate: '*' } }),
  }),
  'kept-collector-stale': [
    [of(OUTGROWN), of(OUTGROWN, { set: { rehydrate: '*' } }), 'rehydrate'],
    [
      of(OUTGROWN),
      of(OLDEST, { set: { 'findings.suppress': 'old-pod-kept' } }),
      'put the source back',
    ],
  ],
  'skipped-copy': [[copied({ 'katib-hydrate.dev/skip': 'true' }), copied({})]],
  'rehydrate-in-config': remedies(rendered([experiment()], { rehydrate: ['tune'] }), {
    'Take it out': [experiment()],
    '--set': of(LIVE, { set: ANEW }),
  }),
  'memory-missing': remedies(rendered([experiment()], HASHED), {
    'Add a lock': rendered([experiment()], HASHED, { context: EMPTY_LOCK }),
    '--keep': rendered([experiment()], HASHED, { keep: NOTHING_LIVE }),
    '-o': command(HASHED_FILES, 'render', 'in.yaml', '-o', 'out'),
  }),
  'empty-memory': remedies(of(LIVE, { keep: '' }), {
    'an empty List': of(LIVE, { keep: NOTHING_LIVE }),
    'the output of a render': () => render(LIVE, { keep: render(LIVE).output }).findings,
  }),
  'invalid-lock': remedies(of(LIVE, { context: lockOfLive().replace('Push', 'Pull') }), {
    'Restore the file': checkedWith(lockOfLive),
    'take it anew': checkedWith(() => lockOf(fromCluster(HYDRATED))),
  }),
  'lock-incomplete': [[checkedWith(() => EMPTY_LOCK), checkedWith(lockOfLive)]],
  'lock-conflict': remedies(() => locking(rivalLocks()).findings, {
    'Delete the entry': () => locking(lockOfLive()).findings,
    'let the cluster decide': () =>
      locking(fromCluster(HYDRATED), { replaced: rivalLocks() }).findings,
  }),
  'cannot-lock': remedies(() => locking(MARKED).findings, {
    '--context': () => locking(MARKED, { context: LIVE }).findings,
    'leave the Experiment out': () => locking(toYaml(namespace())).findings,
  }),
  'lock-entry-superseded': [
    [
      () => locking(WRAPPED, { replaced: lockOfLive() }).findings,
      () => locking(WRAPPED, { replaced: lockOf(WRAPPED) }).findings,
    ],
  ],
  'kept-spec-rewritten': remedies(
    { objects: [experiment()], keep: MIRRORED },
    {
      'into the source': of(LIVE.replace('trainer:1', 'mirror/trainer:1'), { keep: MIRRORED }),
      'a new name': of(toYaml(RENAMED), { keep: MIRRORED }),
      rehydrate: { objects: [experiment()], keep: MIRRORED, set: ANEW },
    },
  ),
  'running-sweep-pruned': remedies(of(toYaml(RENAMED), { against: fromCluster(HYDRATED) }), {
    'Wait until it has ended': of(toYaml(RENAMED), { against: fromCluster(HYDRATED, 'Succeeded') }),
    'the annotation': of(toYaml(RENAMED), { against: fromCluster(render(toYaml(SPARED)).output) }),
  }),
};
