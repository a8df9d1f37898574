/** What NetworkPolicies let through. */
import type { Inventory } from '../../inventory/inventory';
import { TUNNEL_PORT } from '../../istio/keys';
import { isAmbient } from '../../istio/namespaces';
import { isUnset } from '../../katib/defaults';
import type { Resource } from '../../krm/resource';
import { selects } from '../../krm/selector';
import { at, isAbsent, type Json, type JsonMap, listAt, mapAt, numberAt } from '../../text/json';

export interface Endpoint {
  namespace: string;
  /** Undefined if the input does not show the namespace. */
  namespaceLabels: JsonMap | undefined;
  /** Undefined where they are not all known before run time. */
  podLabels: JsonMap | undefined;
}

/** The policies that stop a connection. No caller stands for the API server, which is no pod. */
export function blockers(
  from: Endpoint | undefined,
  to: Endpoint,
  called: number,
  inventory: Inventory,
): Resource[] {
  const isTunnelled = [from, to].every((end) =>
    isAmbient(end?.namespaceLabels ?? {}, end?.podLabels ?? {}),
  );
  const port = isTunnelled ? TUNNEL_PORT : called;
  return [
    ...isolating('Ingress', to, from, port, inventory),
    ...(from ? isolating('Egress', from, to, port, inventory) : []),
  ];
}

/** The policies that isolate `own`, if none of them lets it talk to `other`. */
function isolating(
  direction: 'Ingress' | 'Egress',
  own: Endpoint,
  other: Endpoint | undefined,
  port: number,
  inventory: Inventory,
): Resource[] {
  const [rules, peers] = direction === 'Ingress' ? ['ingress', 'from'] : ['egress', 'to'];
  const policies = inventory
    .inNamespace('networking.k8s.io', 'NetworkPolicy', own.namespace)
    .filter((policy) => {
      const types = listAt(policy.source, 'spec', 'policyTypes');
      return types.length > 0
        ? types.includes(direction)
        : direction === 'Ingress' || listAt(policy.source, 'spec', rules).length > 0;
    });
  const selector = (policy: Resource) => at(policy.source, 'spec', 'podSelector');
  const allows = (rule: Json) =>
    anyOrAll(listAt(rule, 'ports'), (entry) => opensPort(entry, port)) &&
    anyOrAll(listAt(rule, peers), (peer) => admits(peer, own, other));
  const mayApply = policies.filter(
    (policy) => !own.podLabels || selects(selector(policy), own.podLabels),
  );
  if (mayApply.some((policy) => listAt(policy.source, 'spec', rules).some(allows))) return [];
  return mayApply.filter((policy) => own.podLabels ?? selectsEveryPod(selector(policy)));
}

const selectsEveryPod = (selector: Json | undefined) =>
  Object.values(mapAt(selector)).every(isUnset);

function anyOrAll(items: readonly Json[], test: (item: Json) => boolean): boolean {
  return items.length === 0 || items.some(test);
}

function opensPort(entry: Json, port: number): boolean {
  const first = numberAt(entry, 'port');
  const last = numberAt(entry, 'endPort') ?? first ?? port;
  return (at(entry, 'protocol') ?? 'TCP') === 'TCP' && (first ?? port) <= port && port <= last;
}

function admits(peer: Json, own: Endpoint, other: Endpoint | undefined): boolean {
  if (!isAbsent(at(peer, 'ipBlock'))) return true;
  if (!other) return false;
  const namespaces = at(peer, 'namespaceSelector');
  const isThere = isAbsent(namespaces)
    ? other.namespace === own.namespace
    : !other.namespaceLabels || selects(namespaces, other.namespaceLabels);
  return isThere && (!other.podLabels || selects(at(peer, 'podSelector'), other.podLabels));
}
