/** Cases of the findings about live Experiments and the lock. */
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
const NO_NAMESPACE = experiment({ metadata: { namespace: undefined } });
const IN_TWO_NAMESPACES = toYaml(experiment(), experiment({ metadata: { namespace: 'other' } }));

const HASHED = { names: { hashSuffix: true } };
const REHYDRATE = { rehydrate: 'tune' };
const renderingText =
  (text, options = {}) =>
  () =>
    render(text, options).findings;

const released = (name) => readFileSync(join(ROOT, 'testdata', 'formats', name), 'utf8');
const [OLDEST, OLDEST_SOURCE] = ['v1/hydrated.yaml', 'v1/source.yaml'].map(released);
const OLDEST_EDITED = OLDEST.replace(/objectiveMetricName: \w+/, 'objectiveMetricName: error');

function copied(annotations) {
  const [copy] = hydrated([experiment()]);
  copy.metadata.name = 'copy';
  Object.assign(copy.metadata.annotations, annotations);
  return [copy];
}

const LABELLED_NAMESPACE = namespace('team', {
  'katib.kubeflow.org/metrics-collector-injection': 'enabled',
});
const reverted =
  (namespaceObject, options = {}) =>
  () =>
    revert(render(toYaml(namespaceObject, experiment())).output, options).findings;
const lockOfLive = () => lockOf(render(LIVE).output);
const checkedWith = (lock) => () =>
  command({ '-': LIVE, lock: lock() }, 'check', '--context', 'lock')();
const HYDRATED = render(LIVE).output;
const WRAPPED = render(LIVE, { set: { 'istio.mode': 'wrap' } }).output;
const WITHOUT_UNDO_RECORD = render(LIVE, { set: { undoRecord: false } }).output;
const MIRRORED = fromCluster(HYDRATED.replace('trainer:1', 'mirror/trainer:1'));
const NEVER_PRUNED = experiment({
  metadata: { annotations: { 'argocd.argoproj.io/sync-options': 'Prune=false' } },
});
const conflictingLocks = () => `${lockOfLive()}---\n${lockOf(WRAPPED)}`;
const HASHED_FILES = { 'in.yaml': `${configText(HASHED)}---\n${LIVE}` };

export const MEMORY_CASES = {
  'live-experiment-changed': remedies(rendered([experiment()], {}, { against: WRAPPED }), {
    '--keep': rendered([experiment()], {}, { against: WRAPPED, keep: WRAPPED }),
    'a new name': rendered([RENAMED], {}, { against: LIVE }),
    rehydrate: rendered([experiment()], {}, { against: NOTHING_LIVE, keep: LIVE, set: REHYDRATE }),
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
      rendered([NO_NAMESPACE], {}, { keep: IN_TWO_NAMESPACES }),
      rendered([NO_NAMESPACE], {}, { keep: IN_TWO_NAMESPACES, namespace: 'team' }),
    ],
  ],
  'label-reverted': [
    [reverted(namespace()), reverted(LABELLED_NAMESPACE), 'into its file'],
    [reverted(namespace(), { keep: NOTHING_LIVE }), reverted(LABELLED_NAMESPACE), 'into its file'],
    [reverted(namespace()), reverted(namespace(), { keep: HYDRATED })],
  ],
  'live-experiment-kept': remedies(renderingText(LIVE, { keep: LIVE }), {
    'a new name': renderingText(toYaml(RENAMED), { keep: LIVE }),
    rehydrate: renderingText(LIVE, { keep: LIVE, set: REHYDRATE }),
  }),
  'old-pod-kept': remedies(renderingText(OLDEST_SOURCE, { keep: OLDEST }), {
    'a new name': renderingText(
      OLDEST_SOURCE.replace(/(kind: Experiment\n[^]*?name: )/, '$1new-'),
      {
        keep: OLDEST,
      },
    ),
    rehydrate: renderingText(OLDEST, { set: { rehydrate: '*' } }),
  }),
  'kept-collector-stale': [
    [
      renderingText(OLDEST_EDITED),
      renderingText(OLDEST_EDITED, { set: { rehydrate: '*' } }),
      'rehydrate',
    ],
    [
      renderingText(OLDEST_EDITED),
      renderingText(OLDEST, { set: { 'findings.suppress': 'old-pod-kept' } }),
      'undo the edit',
    ],
  ],
  'skipped-copy': [[copied({ 'katib-hydrate.dev/skip': 'true' }), copied({})]],
  'rehydrate-in-config': remedies(rendered([experiment()], { rehydrate: ['tune'] }), {
    'Take it out': [experiment()],
    '--set': renderingText(LIVE, { set: REHYDRATE }),
  }),
  'memory-missing': remedies(rendered([experiment()], HASHED), {
    'Add a lock': rendered([experiment()], HASHED, { context: EMPTY_LOCK }),
    '--keep': rendered([experiment()], HASHED, { keep: NOTHING_LIVE }),
    '-o': command(HASHED_FILES, 'render', 'in.yaml', '-o', 'out'),
  }),
  'empty-memory': remedies(renderingText(LIVE, { keep: '' }), {
    'an empty List': renderingText(LIVE, { keep: NOTHING_LIVE }),
    'the output of a render': () => render(LIVE, { keep: render(LIVE).output }).findings,
  }),
  'invalid-lock': remedies(renderingText(LIVE, { context: lockOfLive().replace('Push', 'Pull') }), {
    'Restore the file': checkedWith(lockOfLive),
    'write it again': checkedWith(() => lockOf(fromCluster(HYDRATED))),
  }),
  'lock-incomplete': [[checkedWith(() => EMPTY_LOCK), checkedWith(lockOfLive)]],
  'lock-conflict': remedies(() => locking(conflictingLocks()).findings, {
    'Delete the entry': () => locking(lockOfLive()).findings,
    'let the cluster decide': () =>
      locking(fromCluster(HYDRATED), { replaced: conflictingLocks() }).findings,
  }),
  'cannot-lock': remedies(() => locking(WITHOUT_UNDO_RECORD).findings, {
    '--context': () => locking(WITHOUT_UNDO_RECORD, { context: LIVE }).findings,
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
      'into your file': renderingText(LIVE.replace('trainer:1', 'mirror/trainer:1'), {
        keep: MIRRORED,
      }),
      'a new name': renderingText(toYaml(RENAMED), { keep: MIRRORED }),
      rehydrate: { objects: [experiment()], keep: MIRRORED, set: REHYDRATE },
    },
  ),
  'running-sweep-pruned': remedies(
    renderingText(toYaml(RENAMED), { against: fromCluster(HYDRATED) }),
    {
      'Wait until it has ended': renderingText(toYaml(RENAMED), {
        against: fromCluster(HYDRATED, 'Succeeded'),
      }),
      'the annotation': renderingText(toYaml(RENAMED), {
        against: fromCluster(render(toYaml(NEVER_PRUNED)).output),
      }),
    },
  ),
};
