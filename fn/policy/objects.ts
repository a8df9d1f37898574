/** The MutatingAdmissionPolicy and its binding. */
import type { Config, PolicyVersion } from '../config/config';
import {
  BINDING_KIND,
  POLICY_GROUP,
  POLICY_KIND,
  POLICY_NAME,
  policySettings,
  type PolicySettings,
  sealOf,
} from '../inventory/policy';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { blockDocument } from '../text/edit/fragments';
import type { JsonMap } from '../text/json';
import { MUTATION } from './patches';
import { NEW_VALUES, OF_ISTIO, OF_KATIB, SCRIPTS, settingsVariables } from './variables';

/**
 * A policy runs before the webhooks, and runs again after them only if it matched the first time, when
 * a pod has none of Katib's labels. So it matches every pod that Katib's webhook sees. The API server's
 * defaults are spelled out, so that the stored policy is the written one.
 */
const EVERY_POD_THAT_KATIB_SEES = {
  matchPolicy: 'Equivalent',
  namespaceSelector: { matchLabels: { [KATIB_NAMESPACE_LABEL]: 'enabled' } },
  objectSelector: {},
  resourceRules: [
    {
      apiGroups: [''],
      apiVersions: ['v1'],
      operations: ['CREATE'],
      resources: ['pods'],
      scope: '*',
    },
  ],
};

export function policyObjects(version: PolicyVersion, settings: PolicySettings): JsonMap[] {
  const variables = {
    ...settingsVariables(settings),
    ...OF_KATIB,
    ...OF_ISTIO,
    ...SCRIPTS,
    ...NEW_VALUES,
  };
  const spec = {
    matchConstraints: EVERY_POD_THAT_KATIB_SEES,
    reinvocationPolicy: 'IfNeeded',
    // If it cannot be evaluated, the pod is what stock Katib would have made.
    failurePolicy: 'Ignore',
    variables: Object.entries(variables).map(([name, expression]) => ({ name, expression })),
    mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression: MUTATION } }],
  };
  const apiVersion = `${POLICY_GROUP}/${version}`;
  const name = POLICY_NAME;
  return [
    {
      apiVersion,
      kind: POLICY_KIND,
      metadata: { name, annotations: sealOf(spec, settings) },
      spec,
    },
    { apiVersion, kind: BINDING_KIND, metadata: { name }, spec: { policyName: name } },
  ];
}

export function streamOf(objects: readonly JsonMap[]): string {
  return objects.map((value) => blockDocument({ kind: 'new', value })).join('---\n');
}

/** What `katib-hydrate policy` prints. */
export function policyStream(config: Config): string {
  return streamOf(policyObjects(config.admissionPolicy ?? 'v1', policySettings(config)));
}
