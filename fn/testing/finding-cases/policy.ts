import { policy } from '../../index';
import { experiment, hydrated, katibConfig, namespace } from '../builders';
import { readAll } from '../second-reader';
import { remedies, withConfig } from './parts';
import { narrowSidecar, strictDatabase } from './reports';

export const ADDS_POLICY = { admissionPolicy: 'v1' };
export const printedPolicy = (set = {}) => readAll(policy({ set }).output);

const INSTALL = [
  katibConfig({ metricsCollectors: [{ kind: 'StdOut', image: 'file-metrics-collector' }] }),
];
const MESHED = namespace('team', {
  'istio-injection': 'enabled',
  'katib.kubeflow.org/metrics-collector-injection': 'enabled',
});
const DIRECT = { ...ADDS_POLICY, collector: { route: 'direct' } };

const changed = (objects, change) => {
  const copies = structuredClone(objects);
  change(...copies);
  return copies;
};
function failsClosed(object) {
  object.spec.failurePolicy = 'Fail';
}
function addsPrefix(object) {
  object.metadata.name = 'prod-katib-hydrate';
}
function narrowsBinding(_, binding) {
  binding.spec.matchResources = { namespaceSelector: { matchLabels: { a: 'b' } } };
}
const added = () => hydrated([], ADDS_POLICY);
const disowned = (...objects) => {
  failsClosed(objects[0]);
  for (const { metadata } of objects)
    delete metadata.annotations['policy.katib-hydrate.dev/added-by'];
};
const ACCEPTS_OWN_POLICY = { ...ADDS_POLICY, findings: { suppress: ['policy-not-counted'] } };

export const POLICY_CASES = {
  'own-collector-hangs': remedies(INSTALL, {
    'Set admissionPolicy': withConfig(INSTALL, ADDS_POLICY),
    'waitAllProcesses to false': withConfig(INSTALL, { collector: { waitAllProcesses: false } }),
    'set it to true': withConfig(INSTALL, { collector: { waitAllProcesses: true } }),
  }),
  'policy-not-counted': [failsClosed, addsPrefix, narrowsBinding].map((change) => [
    [experiment(), ...changed(printedPolicy(), change)],
    [experiment(), ...printedPolicy()],
  ]),
  'policy-edited': remedies(withConfig(changed(added(), failsClosed), ADDS_POLICY), {
    'Undo the edit': withConfig(added(), ADDS_POLICY),
    'remove the annotation': withConfig(changed(added(), disowned), ACCEPTS_OWN_POLICY),
  }),
  'policy-report-blocked': [
    ...remedies(withConfig([MESHED, narrowSidecar()], ADDS_POLICY), {
      'the other collector.route': withConfig([MESHED, narrowSidecar()], DIRECT),
      'the hosts of the Sidecar': withConfig([MESHED, narrowSidecar('kubeflow/*')], ADDS_POLICY),
    }),
    [DIRECT, ADDS_POLICY].map((config) => withConfig([MESHED, strictDatabase()], config)),
  ],
};
