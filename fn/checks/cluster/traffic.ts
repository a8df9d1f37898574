/** Evaluates NetworkPolicies for one connection. Labels that are not known are assumed to allow it. */
import type { Inventory } from '../../inventory/inventory';
import { TUNNEL_PORT } from '../../istio/keys';
import { isAmbient } from '../../istio/namespaces';
import { isUnset } from '../../katib/defaults';
import type { Resource } from '../../krm/resource';
import { matchesSelector } from '../../krm/selector';
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  valueAt,
} from '../../text/json';

/** A pod at one end of a connection. */
export interface Endpoint {
  namespace: string;
  /** Undefined if the input does not show the namespace. */
  namespaceLabels: JsonMap | undefined;
  /** Undefined if the pod's labels are not all known before it runs. */
  podLabels: JsonMap | undefined;
}

interface Connection {
  /** Undefined for the API server, which is not a pod. */
  from: Endpoint | undefined;
  to: Endpoint;
  port: number;
}

type Direction = 'Ingress' | 'Egress';

/** The fields in which a policy has its rules for each direction, and in which a rule has its peers. */
const FIELDS = {
  Ingress: { rulesKey: 'ingress', peersKey: 'from' },
  Egress: { rulesKey: 'egress', peersKey: 'to' },
};

/** The policies that block a connection, at either end. Empty if the connection may get through. */
export function findBlockingPolicies(connection: Connection, inventory: Inventory): Resource[] {
  const { from, to } = connection;
  // Between two ambient pods, all traffic travels on the port of ztunnel's tunnel.
  const isTunnelled = [from, to].every((end) =>
    isAmbient(end?.namespaceLabels ?? {}, end?.podLabels ?? {}),
  );
  const port = isTunnelled ? TUNNEL_PORT : connection.port;
  const ingress = findIsolatingPolicies('Ingress', to, from, port, inventory);
  const egress = from ? findIsolatingPolicies('Egress', from, to, port, inventory) : [];
  return [...ingress, ...egress];
}

/** The policies that isolate `pod` in one direction, unless one of them allows its traffic with `other`. */
function findIsolatingPolicies(
  direction: Direction,
  pod: Endpoint,
  other: Endpoint | undefined,
  port: number,
  inventory: Inventory,
): Resource[] {
  const { rulesKey, peersKey } = FIELDS[direction];
  const podSelector = (policy: Resource) => valueAt(policy.source, 'spec', 'podSelector');
  const mayApply = inventory
    .inNamespace('networking.k8s.io', 'NetworkPolicy', pod.namespace)
    .filter((policy) => coversDirection(policy, direction))
    .filter((policy) => !pod.podLabels || matchesSelector(podSelector(policy), pod.podLabels));

  const ruleAllows = (rule: Json) =>
    isEmptyOrSome(listAt(rule, 'ports'), (entry) => includesPort(entry, port)) &&
    isEmptyOrSome(listAt(rule, peersKey), (peer) => peerMayMatch(peer, other, pod.namespace));
  if (mayApply.some((policy) => listAt(policy.source, 'spec', rulesKey).some(ruleAllows))) {
    return [];
  }

  if (pod.podLabels) return mayApply;
  // Without the pod's labels, only a policy that selects every pod is sure to apply.
  return mayApply.filter((policy) => selectsEveryPod(podSelector(policy)));
}

/** Without policyTypes, a policy always covers ingress, and covers egress if it has egress rules. */
function coversDirection({ source }: Resource, direction: Direction): boolean {
  const policyTypes = listAt(source, 'spec', 'policyTypes');
  if (policyTypes.length > 0) return policyTypes.includes(direction);
  return direction === 'Ingress' || listAt(source, 'spec', 'egress').length > 0;
}

function selectsEveryPod(selector: Json | undefined): boolean {
  return Object.values(mapAt(selector)).every(isUnset);
}

/** In a rule, an empty list of ports or of peers matches everything. */
function isEmptyOrSome(items: readonly Json[], test: (item: Json) => boolean): boolean {
  return items.length === 0 || items.some(test);
}

/** An entry with a named port may mean any port, so it counts like an entry with none. */
function includesPort(entry: Json, port: number): boolean {
  const isTcp = (valueAt(entry, 'protocol') ?? 'TCP') === 'TCP';
  const first = numberAt(entry, 'port') ?? port;
  const last = numberAt(entry, 'endPort') ?? first;
  return isTcp && first <= port && port <= last;
}

function peerMayMatch(
  peer: Json,
  endpoint: Endpoint | undefined,
  policyNamespace: string,
): boolean {
  // Addresses are not known, so an ipBlock may match anything. Nothing else matches the API server.
  if (!isAbsent(valueAt(peer, 'ipBlock'))) return true;
  if (!endpoint) return false;

  const { namespace, namespaceLabels, podLabels } = endpoint;
  const namespaceSelector = valueAt(peer, 'namespaceSelector');
  const namespaceMayMatch = isAbsent(namespaceSelector)
    ? namespace === policyNamespace
    : !namespaceLabels || matchesSelector(namespaceSelector, namespaceLabels);
  return (
    namespaceMayMatch && (!podLabels || matchesSelector(valueAt(peer, 'podSelector'), podLabels))
  );
}
