import { experiment, hydrated, namespace } from '../builders';
import { toYaml } from '../second-reader';
import { annotated, command, remedies } from './parts';

const SWEEP = toYaml(experiment());
const WITH_OVERLAY = { 'base/a.yaml': SWEEP, 'overlay/kustomization.yaml': 'namespace: other' };
const WITH_RENDER = {
  'source/a.yaml': toYaml(namespace()),
  'out/00_namespace_team.yaml': toYaml(namespace()),
  'out/.katib-hydrate-files': '00_namespace_team.yaml\n',
};
const HOOK = [annotated({ 'helm.sh/hook': 'post-install' })];

export const ROUTE_CASES = {
  'built-folder': remedies(command(WITH_OVERLAY, 'render', '.'), {
    'that pipe': command({ ...WITH_OVERLAY, '-': SWEEP }, 'render'),
    '--exclude': command(WITH_OVERLAY, 'render', '.', '--exclude', 'overlay'),
  }),
  'earlier-render-ignored': remedies(command(WITH_RENDER, 'render', '.'), {
    'only the source folders': command(WITH_RENDER, 'render', 'source'),
    '--exclude': command(WITH_RENDER, 'render', '.', '--exclude', 'out'),
  }),
  'helm-hook': remedies(HOOK, {
    'an ordinary template': [experiment()],
    'hydrate the output': hydrated(HOOK),
    'suppress this': { objects: HOOK, config: { findings: { suppress: ['helm-hook'] } } },
  }),
};
