/** What the input shows of the mesh's configuration. Undefined means that it shows nothing. */
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { selects } from '../krm/selector';
import { embeddedMap } from '../text/embedded';
import {
  asText,
  at,
  isAbsent,
  isEmptyCollection,
  type JsonMap,
  listAt,
  mapAt,
  stringAt,
} from '../text/json';

const POLICY_GROUPS = {
  AuthorizationPolicy: 'security.istio.io',
  PeerAuthentication: 'security.istio.io',
  Sidecar: 'networking.istio.io',
};

export interface Workload {
  namespace: string | undefined;
  labels: JsonMap;
  /** The one that is called, if that is known. */
  port?: number | undefined;
}

/** The content of istiod's ConfigMap. Of several revisions we cannot tell which applies. */
export function meshConfigIn(inventory: Inventory): JsonMap | undefined {
  return inventory.once(meshConfigIn, () => {
    const [text, other] = inventory
      .ofKind('', 'ConfigMap')
      .filter(({ name }) => /^istio(?:-|$)/.test(name))
      .filter((configMap) => configMap.mentions('mesh:') || configMap.mentions('"mesh"'))
      .flatMap(({ source }) => stringAt(source, 'data', 'mesh') ?? []);
    return text === undefined || other !== undefined ? undefined : embeddedMap(text);
  });
}

/** The policies that apply, strongest first: the workload's own, its namespace's, the mesh's. */
export function policiesFor(
  inventory: Inventory,
  kind: keyof typeof POLICY_GROUPS,
  workload: Workload,
): Resource[] {
  const group = POLICY_GROUPS[kind];
  if (inventory.ofKind(group, kind).length === 0) return [];
  const root = stringAt(meshConfigIn(inventory), 'rootNamespace') ?? 'istio-system';
  const local = inventory.inNamespace(group, kind, workload.namespace);
  const isGeneral = (policy: Resource) => selectorOf(policy) === undefined;
  const picks = (policy: Resource) => selects(selectorOf(policy), workload.labels);
  return [
    ...local.filter((policy) => !isGeneral(policy) && picks(policy)),
    ...local.filter(isGeneral),
    // Only this kind's selectors reach from the root namespace into others.
    ...inventory
      .inNamespace(group, kind, root)
      .filter(kind === 'AuthorizationPolicy' ? picks : isGeneral),
  ];
}

function selectorOf({ source }: Resource): JsonMap | undefined {
  const matchLabels = {
    ...mapAt(source, 'spec', 'selector', 'matchLabels'),
    ...mapAt(source, 'spec', 'workloadSelector', 'labels'),
  };
  return isEmptyCollection(matchLabels) ? undefined : { matchLabels };
}

export interface Mtls {
  /** `STRICT`, `PERMISSIVE` or `DISABLE`. */
  mode: string;
  policy: Resource;
  /** The policy picks this workload by its labels, so someone expects it to be in the mesh. */
  isTargeted: boolean;
}

/** What a workload in the mesh asks of those who call it. */
export function mtlsOf(inventory: Inventory, workload: Workload): Mtls | undefined {
  for (const policy of policiesFor(inventory, 'PeerAuthentication', workload)) {
    const mode = [
      stringAt(policy.source, 'spec', 'portLevelMtls', String(workload.port), 'mode'),
      stringAt(policy.source, 'spec', 'mtls', 'mode'),
    ].find((given) => given !== undefined && given !== 'UNSET');
    if (mode !== undefined) return { mode, policy, isTargeted: selectorOf(policy) !== undefined };
  }
  return undefined;
}

export interface Egress {
  /** The proxy refuses to reach what it does not know. */
  isRegistryOnly: boolean;
  /** Whether the proxy knows the service of that name. */
  sees: (service: string, namespace: string) => boolean;
}

/** Where a workload's proxy lets it go. */
export function egressOf(inventory: Inventory, workload: Workload): Egress {
  const spec = at(policiesFor(inventory, 'Sidecar', workload)[0]?.source, 'spec');
  const policy =
    at(spec, 'outboundTrafficPolicy') ?? at(meshConfigIn(inventory), 'outboundTrafficPolicy');
  const hosts = listAt(spec, 'egress').flatMap((listener) => listAt(listener, 'hosts').map(asText));
  const sees = (service: string, namespace: string) =>
    hosts.length === 0 ||
    hosts.some((entry) => {
      const [scope, host = ''] = entry.split('/');
      const isInScope = scope === '*' || (scope === '.' ? workload.namespace : scope) === namespace;
      return isInScope && (host.startsWith('*') || host.startsWith(`${service}.${namespace}.`));
    });
  // Istio's default for a policy that names no mode is its zero value, the stricter one.
  const mode = stringAt(policy, 'mode') ?? 'REGISTRY_ONLY';
  return { isRegistryOnly: !isAbsent(policy) && mode === 'REGISTRY_ONLY', sees };
}
