/** Whom a workload in the mesh turns away. A condition on what only the run will show is taken to let a call through. */
import { showObject } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { asText, at, type Json, listAt, mapAt, stringAt } from '../text/json';
import { mtlsOf, policiesFor, type Workload } from './policies';

/** What mTLS tells of a caller. */
export interface Identity {
  namespace: string;
  account: string | undefined;
}

const PLAIN_TEXT: Identity = { namespace: '', account: '' };

interface Policy {
  name: string;
  action: string;
  rules: Json[];
}

/** What is known of a call, by Istio's names for it. */
type Call = Partial<Record<string, string>>;

/** What each field of a rule's `source` or `operation` tests. */
const ATTRIBUTES: Call = {
  namespaces: 'source.namespace',
  principals: 'source.principal',
  serviceaccounts: 'source.serviceAccount',
  requestprincipals: 'request.auth.principal',
  ports: 'destination.port',
};

/** The AuthorizationPolicies that surely stop a call: those that deny it, or else all that could have allowed it. */
export function denialOf(
  inventory: Inventory,
  target: Workload,
  { namespace, account }: Identity,
): { policies: string; isExplicit: boolean } | undefined {
  const call = {
    'source.namespace': namespace,
    'source.principal': account && `cluster.local/ns/${namespace}/sa/${account}`,
    'source.serviceAccount': account && `${namespace}/${account}`,
    // Neither Katib nor a trial's workers send a token.
    'request.auth.principal': '',
    'destination.port': target.port?.toString(),
  };
  const policies = policiesOn(inventory, target);
  const [allowing = [], denying = []] = ['ALLOW', 'DENY'].map((wanted) =>
    policies.filter(({ action }) => action === wanted),
  );
  const applies = ({ action, rules }: Policy) =>
    rules.some((rule) => matches(rule, call, action === 'ALLOW'));
  const isExplicit = denying.some(applies);
  const causes = isExplicit ? denying.filter(applies) : allowing.some(applies) ? [] : allowing;
  const names = causes.map(({ name }) => name).join(' and ');
  return names ? { policies: `AuthorizationPolicy ${names}`, isExplicit } : undefined;
}

/** What keeps plain text from a workload in the mesh, as a clause. */
export function whyNoPlainText(inventory: Inventory, target: Workload): string | undefined {
  const mtls = mtlsOf(inventory, target);
  if (mtls?.mode === 'STRICT') return `${showObject(mtls.policy)} is STRICT`;
  const denial = denialOf(inventory, target, PLAIN_TEXT);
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
      action: stringAt(policy.source, 'spec', 'action') ?? 'ALLOW',
      rules: listAt(policy.source, 'spec', 'rules'),
    }));
  // Kubeflow's Profile controller makes this one. Its other rules are for Kubeflow's own callers.
  const ofProfile = inventory.named('kubeflow.org', 'Profile', namespace).map(() => ({
    name: `${namespace}/ns-owner-access-istio`,
    action: 'ALLOW',
    rules: [{ from: [{ source: { namespaces: [namespace] } }] }],
  }));
  return [...new Map([...ofProfile, ...written].map((policy) => [policy.name, policy])).values()];
}

function matches(rule: Json, call: Call, ifUnknown: boolean): boolean {
  const holds = (key: string, patterns: Json[], isNegated: boolean) => {
    const actual = call[key];
    if (patterns.length === 0) return true;
    if (actual === undefined) return ifUnknown;
    return patterns.some((pattern) => fits(key, asText(pattern), actual)) !== isNegated;
  };
  const allHold = (fields: Json | undefined) =>
    Object.entries(mapAt(fields)).every(([field, patterns]) => {
      const key = ATTRIBUTES[field.replace(/^not/, '').toLowerCase()] ?? field;
      return holds(key, listAt(patterns), field.startsWith('not'));
    });
  const anyHolds = (list: string, part: string) =>
    listAt(rule, list).length === 0 || listAt(rule, list).some((entry) => allHold(at(entry, part)));
  return (
    anyHolds('from', 'source') &&
    anyHolds('to', 'operation') &&
    listAt(rule, 'when').every((condition) => {
      const key = asText(at(condition, 'key'));
      const [values, others] = [listAt(condition, 'values'), listAt(condition, 'notValues')];
      return holds(key, values, false) && holds(key, others, true);
    })
  );
}

/** A principal's trust domain is taken to be the cluster's own, and an account may leave out its namespace. */
function fits(key: string, written: string, actual: string): boolean {
  if (key === 'source.serviceAccount') return `/${actual}`.endsWith(`/${written}`);
  const pattern = written.replace(/^[^/*]+(?=\/(?:ns\/|\*))/, 'cluster.local');
  const [head = '', tail] = pattern.split('*');
  if (tail === undefined) return pattern === actual;
  return actual !== '' && actual.startsWith(head) && actual.endsWith(tail);
}
