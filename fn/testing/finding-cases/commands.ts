/** Cases of the findings about files and streams. */
import { render } from '../../index';
import { namespace, resourceList } from '../builders';
import { toYaml } from '../second-reader';
import { command, remedies, withConfig } from './parts';

const TEAM = toYaml(namespace());
const renderingFile = (text, ...flags) =>
  command({ 'in/a.yaml': text }, 'render', 'in/a.yaml', ...flags);
const besideTeam = (text) => command({ 'a.yaml': TEAM, 'b.yaml': text }, 'check', '.');
const nested = (depth) => `${TEAM}spec: ${'['.repeat(depth)}${']'.repeat(depth)}\n`;
const intoFolder = (files, folder) =>
  command({ 'a.yaml': TEAM, ...files }, 'render', 'a.yaml', '-o', folder);
const IN_THE_WAY = { 'out/00_namespace_team.yaml': 'mine' };

const unlabelled = (note) =>
  withConfig(
    `${TEAM}  labels:\n    note: ${note}\n    katib.kubeflow.org/metrics-collector-injection: enabled\n\n    more: x\n`,
    { namespaces: [{ name: 'team', katib: false }] },
  );

export const COMMAND_CASES = {
  'empty-input': remedies(renderingFile('# nothing\n'), {
    'Give Kubernetes manifests': renderingFile(TEAM),
    'a ResourceList on stdin': command({ '-': resourceList([namespace()]) }),
  }),
  'unreadable-input': [[command({}, 'render', 'in/a.yaml'), renderingFile(TEAM)]],
  'invalid-yaml': [[besideTeam(`${TEAM}spec: [\n`), besideTeam(`${TEAM}spec: []\n`)]],
  'limit-exceeded': [[besideTeam(nested(1000)), besideTeam(nested(10))]],
  'not-a-resource-list': [[command({ '-': TEAM }), command({ '-': TEAM }, 'render', '-')]],
  'not-an-object': remedies(`${TEAM}---\nkind: Secret\n`, {
    'Add the field': `${TEAM}---\napiVersion: v1\nkind: Secret\n`,
    'leave the document out': TEAM,
  }),
  'file-ignored': [[besideTeam('a: b\n'), besideTeam('apiVersion: v1\nkind: Secret\na: b\n')]],
  'invalid-config': [['on', 'wrap'].map((mode) => withConfig(TEAM, { istio: { mode } }))],
  'edit-failed': [[unlabelled('|+\n      a'), unlabelled('a')]],
  'layout-impossible': remedies(renderingFile(`${TEAM}---\n${TEAM}`, '-o', 'out'), {
    'Correct the input': renderingFile(TEAM, '-o', 'out'),
    'leaving out -o': renderingFile(`${TEAM}---\n${TEAM}`),
  }),
  'unwritable-output': remedies(intoFolder(IN_THE_WAY, 'out'), {
    'Fix that problem': intoFolder({}, 'out'),
    'another path': intoFolder(IN_THE_WAY, 'other'),
  }),
  'internal-error': [[() => render(undefined).findings, () => render(TEAM).findings]],
};
