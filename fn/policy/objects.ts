/** Builds the MutatingAdmissionPolicy and its binding. */
import type { Config, PolicyVersion } from '../config/config';
import {
  BINDING_KIND,
  buildWrittenAnnotation,
  POLICY_GROUP,
  POLICY_KIND,
  POLICY_NAME,
  type PolicySettings,
  policySettingsFromConfig,
} from '../inventory/policy';
import { KATIB_NAMESPACE_LABEL } from '../katib/labels';
import { formatBlockDocument } from '../text/edit/fragments';
import type { JsonMap } from '../text/json';
import { MUTATION } from './patches';
import {
  ISTIO_VARIABLES,
  KATIB_VARIABLES,
  PATCH_VARIABLES,
  SCRIPT_VARIABLES,
  settingsVariables,
} from './variables';

/**
 * A policy runs before the webhooks, and runs again after them only if it matched the first time. At that
 * first time a pod has none of Katib's labels, so the policy has to match every pod that Katib's webhook sees.
 * The API server's defaults are written out, so that the policy in the cluster equals the one printed here.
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
    ...KATIB_VARIABLES,
    ...ISTIO_VARIABLES,
    ...SCRIPT_VARIABLES,
    ...PATCH_VARIABLES,
  };
  const spec = {
    matchConstraints: EVERY_POD_THAT_KATIB_SEES,
    reinvocationPolicy: 'IfNeeded',
    // If the policy cannot be evaluated, the pod stays as stock Katib has made it.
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
      metadata: { name, annotations: buildWrittenAnnotation(spec, settings) },
      spec,
    },
    { apiVersion, kind: BINDING_KIND, metadata: { name }, spec: { policyName: name } },
  ];
}

export function toYamlStream(objects: readonly JsonMap[]): string {
  return objects.map((value) => formatBlockDocument({ kind: 'new', value })).join('---\n');
}

/** Gives the text that `katib-hydrate policy` prints. */
export function policyStream(config: Config): string {
  return toYamlStream(
    policyObjects(config.admissionPolicy ?? 'v1', policySettingsFromConfig(config)),
  );
}
