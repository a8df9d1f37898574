/** Decides whether the Istio policies in the input stop a call to a workload in the mesh. */
import { formatObject } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { type Json, listAt, stringAt, valueAt } from '../text/json';
import { hasHttpField, type Identity, ruleMatches } from './authorization-rules';
import { findPolicies, meshConfigIn, mtlsOf, type Workload } from './policies';

/** A workload in the mesh that receives a call. */
export interface Target extends Workload {
  /** The workload's policies are enforced by ztunnel, and not by a sidecar. */
  isAmbient: boolean;
}

interface Policy {
  /** `NAMESPACE/NAME`. */
  name: string;
  /** The namespace that the policy is taken to be in, which is the target's if it names none. */
  namespace: string;
  /** The namespace that the policy's own metadata names. */
  statedNamespace: string | undefined;
  action: string;
  rules: Json[];
}

interface Denial {
  /** The policies that stop the call, as a phrase for a message. */
  policies: string;
  /** One of those policies names the target's own namespace, as opposed to the mesh's root namespace. */
  hasPolicyInTargetNamespace: boolean;
  /** A DENY policy matches the call. Otherwise there are ALLOW policies, and none of them matches. */
  isExplicit: boolean;
  /** The target is ambient, and one of the policies has an HTTP field, which ztunnel cannot enforce. */
  hasUnenforcedHttpField: boolean;
}

/**
 * Finds the AuthorizationPolicies that are certain to stop a call. Istio refuses a call that a DENY
 * policy matches. If the target has ALLOW policies, it also refuses a call that none of them matches.
 * An undefined `caller` means a call in plain text.
 */
export function findDenial(
  inventory: Inventory,
  target: Target,
  caller: Identity | undefined,
): Denial | undefined {
  const { port, isAmbient } = target;
  const call = { caller, port, isAmbient, mesh: meshConfigIn(inventory) };
  const matches = (policy: Policy) => policy.rules.some((rule) => ruleMatches(rule, policy, call));
  const policies = findEnforcedPolicies(inventory, target);
  const denying = policies.filter((policy) => policy.action === 'DENY' && matches(policy));
  const allowPolicies = policies.filter(({ action }) => action === 'ALLOW');
  const isExplicit = denying.length > 0;
  const isAllowed = !isExplicit && (allowPolicies.length === 0 || allowPolicies.some(matches));
  if (isAllowed) return undefined;
  const causes = isExplicit ? denying : allowPolicies;
  return {
    policies: `AuthorizationPolicy ${causes.map(({ name }) => name).join(' and ')}`,
    hasPolicyInTargetNamespace: causes.some(
      ({ statedNamespace = '' }) => statedNamespace === (target.namespace ?? ''),
    ),
    isExplicit,
    hasUnenforcedHttpField: isAmbient && causes.some(({ rules }) => rules.some(hasHttpField)),
  };
}

/** Why a workload in the mesh refuses calls in plain text, as a clause for a message. Undefined if the input shows no reason. */
export function whyPlainTextIsRefused(inventory: Inventory, target: Target): string | undefined {
  const mtls = mtlsOf(inventory, target);
  if (mtls?.mode === 'STRICT') return `${formatObject(mtls.policy)} is STRICT`;
  const denial = findDenial(inventory, target, undefined);
  return denial && `no plain text passes ${denial.policies}`;
}

function findEnforcedPolicies(inventory: Inventory, target: Workload): Policy[] {
  const { namespace = '' } = target;
  const inInput = findPolicies(inventory, 'AuthorizationPolicy', target)
    .filter((policy) => policy.annotation('istio.io/dry-run') !== 'true')
    // A policy with a target reference applies to a gateway or a waypoint, and not to pods.
    .filter(
      ({ source }) =>
        !valueAt(source, 'spec', 'targetRef') && !valueAt(source, 'spec', 'targetRefs'),
    )
    .map((policy) => ({
      name: `${policy.namespace ?? ''}/${policy.name}`,
      namespace: policy.namespace ?? namespace,
      statedNamespace: policy.namespace,
      action: stringAt(policy.source, 'spec', 'action') ?? 'ALLOW',
      rules: listAt(policy.source, 'spec', 'rules'),
    }));
  // Kubeflow's Profile controller creates this policy in each Profile's namespace. The real one has
  // more rules, which are only for Kubeflow's own components.
  const fromProfile = inventory.named('kubeflow.org', 'Profile', namespace).map(() => ({
    name: `${namespace}/ns-owner-access-istio`,
    namespace,
    statedNamespace: namespace,
    action: 'ALLOW',
    rules: [{ from: [{ source: { namespaces: [namespace] } }] }],
  }));
  // Each name counts once, and a policy in the input replaces the Profile's.
  const byName = new Map<string, Policy>();
  for (const policy of [...fromProfile, ...inInput]) byName.set(policy.name, policy);
  return [...byName.values()];
}
