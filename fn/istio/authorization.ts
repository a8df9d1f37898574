/** Whom a workload in the mesh turns away. */
import { showObject } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { at, type Json, listAt, stringAt } from '../text/json';
import { type Identity, needsHttp, ruleMatches } from './authorization-rules';
import { meshConfigIn, mtlsOf, policiesFor, type Workload } from './policies';

/** A workload in the mesh that is called. */
export interface Target extends Workload {
  /** ztunnel enforces its policies, and not a sidecar. */
  isAmbient: boolean;
}

interface Policy {
  name: string;
  namespace: string;
  action: string;
  rules: Json[];
}

interface Denial {
  policies: string;
  isExplicit: boolean;
  /** One of them has an HTTP field, which ztunnel cannot enforce. */
  losesHttp: boolean;
}

/**
 * The AuthorizationPolicies that surely stop a call: those that deny it, or else all that could have
 * allowed it. No caller stands for plain text.
 */
export function denialOf(
  inventory: Inventory,
  target: Target,
  caller: Identity | undefined,
): Denial | undefined {
  const { port, isAmbient } = target;
  const call = { caller, port, isAmbient, mesh: meshConfigIn(inventory) };
  const applies = (policy: Policy) => policy.rules.some((rule) => ruleMatches(rule, policy, call));
  const policies = policiesOn(inventory, target);
  const denying = policies.filter((policy) => policy.action === 'DENY' && applies(policy));
  const allowing = policies.filter(({ action }) => action === 'ALLOW');
  const isExplicit = denying.length > 0;
  if (!isExplicit && (allowing.length === 0 || allowing.some(applies))) return undefined;
  const causes = isExplicit ? denying : allowing;
  return {
    policies: `AuthorizationPolicy ${causes.map(({ name }) => name).join(' and ')}`,
    isExplicit,
    losesHttp: isAmbient && causes.some(({ rules }) => rules.some(needsHttp)),
  };
}

/** What keeps plain text from a workload in the mesh, as a clause. */
export function whyNoPlainText(inventory: Inventory, target: Target): string | undefined {
  const mtls = mtlsOf(inventory, target);
  if (mtls?.mode === 'STRICT') return `${showObject(mtls.policy)} is STRICT`;
  const denial = denialOf(inventory, target, undefined);
  return denial && `no plain text passes ${denial.policies}`;
}

function policiesOn(inventory: Inventory, target: Workload): Policy[] {
  const { namespace = '' } = target;
  const written = policiesFor(inventory, 'AuthorizationPolicy', target)
    .filter((policy) => policy.annotation('istio.io/dry-run') !== 'true')
    // These belong to a gateway or a waypoint.
    .filter(({ source }) => !at(source, 'spec', 'targetRef') && !at(source, 'spec', 'targetRefs'))
    .map((policy) => ({
      name: `${policy.namespace ?? ''}/${policy.name}`,
      namespace: policy.namespace ?? namespace,
      action: stringAt(policy.source, 'spec', 'action') ?? 'ALLOW',
      rules: listAt(policy.source, 'spec', 'rules'),
    }));
  // Kubeflow's Profile controller makes this one. Its other rules are for Kubeflow's own callers.
  const ofProfile = inventory.named('kubeflow.org', 'Profile', namespace).map(() => ({
    name: `${namespace}/ns-owner-access-istio`,
    namespace,
    action: 'ALLOW',
    rules: [{ from: [{ source: { namespaces: [namespace] } }] }],
  }));
  return [...new Map([...ofProfile, ...written].map((policy) => [policy.name, policy])).values()];
}
