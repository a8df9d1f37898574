/** Findings about files, streams and earlier renders. */
import { render, revert } from '../../index';
import { RECORD_ANNOTATION } from '../../undo/record';
import { experiment, hydrated, namespace, podOf, resourceList, run } from '../builders';
import { objectsIn, toYaml } from '../second-reader';
import { annotated, command, remedies, withConfig } from './parts';

const TEAM = toYaml(namespace());
const rendered = (text, ...flags) =>
  command({ 'in/a.yaml': text }, 'render', 'in/a.yaml', ...flags);
const besideTeam = (text) => command({ 'a.yaml': TEAM, 'b.yaml': text }, 'check', '.');
const nested = (depth) => `${TEAM}spec: ${'['.repeat(depth)}${']'.repeat(depth)}\n`;
const intoFolder = (files, folder) =>
  command({ 'a.yaml': TEAM, ...files }, 'render', 'a.yaml', '-o', folder);
const IN_THE_WAY = { 'out/00_namespace_team.yaml': 'mine' };

/** The findings on a hydrated Experiment, after an edit by hand. */
const edited =
  (edit, config = {}) =>
  () => {
    const [stored] = hydrated([experiment()]);
    return run([edit(stored) ?? stored], config).findings;
  };
const UNTOUCHED = edited(() => undefined);
const collectorOf = (stored) => podOf(stored).spec.initContainers[0];
const withCopy = (copyOf) => (stored) => {
  const { containers } = podOf(stored).spec;
  containers.push({ ...copyOf(containers[0]), name: 'copy' });
};
const withRecord = (record) => (stored) => {
  stored.metadata.annotations[RECORD_ANNOTATION] = record;
};

const LIVE = toYaml(experiment());
const against = (object) =>
  command(
    { 'live.yaml': LIVE, 'a.yaml': toYaml(object) },
    'check',
    'a.yaml',
    '--against',
    'live.yaml',
  );

const unlabelled = (note) =>
  withConfig(
    `${TEAM}  labels:\n    note: ${note}\n    katib.kubeflow.org/metrics-collector-injection: enabled\n\n    more: x\n`,
    { namespaces: [{ name: 'team', katib: false }] },
  );

export const COMMAND_CASES = {
  'empty-input': remedies(rendered('# nothing\n'), {
    'Give Kubernetes manifests': rendered(TEAM),
    'a ResourceList on stdin': command({ '-': resourceList([namespace()]) }),
  }),
  'unreadable-input': [[command({}, 'render', 'in/a.yaml'), rendered(TEAM)]],
  'invalid-yaml': [[besideTeam(`${TEAM}spec: [\n`), besideTeam(`${TEAM}spec: []\n`)]],
  'limit-exceeded': [[besideTeam(nested(1000)), besideTeam(nested(10))]],
  'not-a-resource-list': [[command({ '-': TEAM }), command({ '-': TEAM }, 'render', '-')]],
  'not-an-object': remedies(`${TEAM}---\nkind: Secret\n`, {
    'Add the field': `${TEAM}---\napiVersion: v1\nkind: Secret\n`,
    'leave the document out': TEAM,
  }),
  'file-ignored': [[besideTeam('a: b\n'), besideTeam('apiVersion: v1\nkind: Secret\na: b\n')]],
  'invalid-config': [['on', 'wrap'].map((mode) => withConfig(TEAM, { istio: { mode } }))],
  'generated-text-edited': remedies(
    edited((stored) => void (collectorOf(stored).image = 'mine')),
    {
      'Restore it': UNTOUCHED,
      'change the config': edited(() => undefined, { collector: { images: { StdOut: 'mine' } } }),
      'revert, edit and render again': edited((stored) => {
        const [source] = objectsIn(revert(toYaml(stored)).output);
        podOf(source).spec.containers[0].command.unshift('nice');
        return source;
      }),
    },
  ),
  'generated-text-unrecorded': [
    ...remedies(edited(withCopy((trainer) => trainer)), {
      'remove all that was generated': edited(
        withCopy(() => podOf(experiment()).spec.containers[0]),
      ),
    }),
    ...remedies(
      edited((stored) => void delete stored.metadata.annotations),
      { 'restore the': UNTOUCHED },
    ),
  ],
  'unreadable-record': [
    [edited(withRecord('{')), UNTOUCHED, 'Restore the'],
    // To the release that wrote it, a later record is what this one's is to this one.
    [edited(withRecord('{"version":99}')), UNTOUCHED, 'upgrade'],
  ],
  'edit-failed': [[unlabelled('|+\n      a'), unlabelled('a')]],
  'layout-impossible': remedies(rendered(`${TEAM}---\n${TEAM}`, '-o', 'out'), {
    'Correct the input': rendered(TEAM, '-o', 'out'),
    'leaving out -o': rendered(`${TEAM}---\n${TEAM}`),
  }),
  'unwritable-output': remedies(intoFolder(IN_THE_WAY, 'out'), {
    'Clear the obstacle': intoFolder({}, 'out'),
    'another folder': intoFolder(IN_THE_WAY, 'other'),
  }),
  'internal-error': [[() => render(undefined).findings, () => render(TEAM).findings]],
  'live-experiment-changed': remedies(against(experiment()), {
    'a new name': against(experiment({ metadata: { name: 'tune-2' } })),
    'keep it as it was': against(annotated({ 'katib-hydrate.dev/skip': 'true' })),
  }),
};
