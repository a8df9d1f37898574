import type { Config } from '../../config/config';
import { finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { databaseNamespace, databasePort, katibWorkloads } from '../../katib/install';
import { KATIB_COMPONENT } from '../../katib/labels';
import { namespaceLabels } from '../../workloads/namespaces';
import type { Resource } from '../../krm/resource';
import { at, isAbsent, type Json, type JsonMap, listAt, mapAt, numberAt } from '../../text/json';
import { type Check, inUse } from '../check';
import { selects } from '../../krm/selector';

interface Endpoint {
  namespace: string;
  /** Undefined if the input does not show the namespace. */
  namespaceLabels: JsonMap | undefined;
  /** Undefined where they are not all known before run time. */
  podLabels: JsonMap | undefined;
}

/** Warns only where the input proves the block: whatever it does not show is taken to allow the traffic. */
export const blockedDatabase: Check = function* ({ inventory, config, trials }) {
  const namespace = databaseNamespace(config);
  if (
    namespace === undefined ||
    inventory.ofKind('networking.k8s.io', 'NetworkPolicy').length === 0
  )
    return;
  const [manager] = katibWorkloads(inventory, 'db-manager');
  const podLabels = manager
    ? mapAt(manager.value, 'spec', 'template', 'metadata', 'labels')
    : { [KATIB_COMPONENT]: 'db-manager' };
  const database = { namespace, namespaceLabels: namespaceLabels(inventory, namespace), podLabels };

  const checked = new Set<string>();
  for (const { resource } of inUse(trials).flatMap(({ template }) => template.owners)) {
    const { namespace: name } = resource;
    if (name === undefined || checked.has(name)) continue;
    checked.add(name);
    const trial = {
      namespace: name,
      namespaceLabels: namespaceLabels(inventory, name),
      podLabels: undefined,
    };
    const blocking = [
      ...blockers('Ingress', database, trial, inventory, config),
      ...blockers('Egress', trial, database, inventory, config),
    ];
    if (blocking.length === 0) continue;
    const policies = blocking
      .map((policy) => `${policy.namespace ?? ''}/${policy.name}`)
      .join(', ');
    yield finding('database-unreachable', resource.place(['metadata', 'namespace']), {
      policies,
      name,
    });
  }
};

/** The policies that isolate `own`, if none of them lets it talk to `other`. */
function blockers(
  direction: 'Ingress' | 'Egress',
  own: Endpoint,
  other: Endpoint,
  inventory: Inventory,
  config: Config,
): Resource[] {
  const [rules, peers] = direction === 'Ingress' ? ['ingress', 'from'] : ['egress', 'to'];
  const policies = inventory.ofKind('networking.k8s.io', 'NetworkPolicy').filter((policy) => {
    if (policy.namespace !== own.namespace) return false;
    const types = listAt(policy.value, 'spec', 'policyTypes');
    return types.length > 0
      ? types.includes(direction)
      : direction === 'Ingress' || listAt(policy.value, 'spec', rules).length > 0;
  });
  const selector = (policy: Resource) => at(policy.value, 'spec', 'podSelector');
  const allows = (rule: Json) =>
    anyOrAll(listAt(rule, 'ports'), (port) => opensPort(port, databasePort(config))) &&
    anyOrAll(listAt(rule, peers), (peer) => admits(peer, own, other));
  const mayApply = policies.filter(
    (policy) => !own.podLabels || selects(selector(policy), own.podLabels),
  );
  if (mayApply.some((policy) => listAt(policy.value, 'spec', rules).some(allows))) return [];
  return mayApply.filter((policy) => own.podLabels ?? selectsEveryPod(selector(policy)));
}

function selectsEveryPod(selector: Json | undefined): boolean {
  return (
    Object.keys(mapAt(selector, 'matchLabels')).length +
      listAt(selector, 'matchExpressions').length ===
    0
  );
}

function anyOrAll(items: readonly Json[], test: (item: Json) => boolean): boolean {
  return items.length === 0 || items.some(test);
}

function opensPort(entry: Json, port: number): boolean {
  const first = numberAt(entry, 'port');
  const isTcp = (at(entry, 'protocol') ?? 'TCP') === 'TCP';
  return (
    isTcp &&
    (first === undefined || (first <= port && port <= (numberAt(entry, 'endPort') ?? first)))
  );
}

function admits(peer: Json, own: Endpoint, other: Endpoint): boolean {
  if (!isAbsent(at(peer, 'ipBlock'))) return true;
  const namespaces = at(peer, 'namespaceSelector');
  const isThere = isAbsent(namespaces)
    ? other.namespace === own.namespace
    : !other.namespaceLabels || selects(namespaces, other.namespaceLabels);
  return isThere && (!other.podLabels || selects(at(peer, 'podSelector'), other.podLabels));
}
