/** Finds the mesh's config and Istio's policies in the input, and reads what they mean for a workload. */
import type { Inventory } from '../inventory/inventory';
import type { Resource } from '../krm/resource';
import { matchesSelector } from '../krm/selector';
import { embeddedMap } from '../text/embedded';
import {
  isAbsent,
  isEmptyCollection,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';

const POLICY_GROUPS = {
  AuthorizationPolicy: 'security.istio.io',
  PeerAuthentication: 'security.istio.io',
  Sidecar: 'networking.istio.io',
};

export interface Workload {
  namespace: string | undefined;
  labels: JsonMap;
  /** The port that receives the call, if that is known. */
  port?: number | undefined;
}

/**
 * The mesh's config, from istiod's ConfigMap. Undefined if the input has none. Also undefined if it
 * has those of several revisions, because the input does not show which revision applies.
 */
export function meshConfigIn(inventory: Inventory): JsonMap | undefined {
  return inventory.cached(meshConfigIn, () => {
    const texts = inventory
      .ofKind('', 'ConfigMap')
      .filter(({ name }) => /^istio(?:-|$)/.test(name))
      .filter((configMap) => configMap.mayContain('mesh:') || configMap.mayContain('"mesh"'))
      .flatMap(({ source }) => stringAt(source, 'data', 'mesh') ?? []);
    const [text] = texts;
    return text !== undefined && texts.length === 1 ? embeddedMap(text) : undefined;
  });
}

/**
 * The policies of one kind that apply to a workload, in Istio's order of precedence: those that select
 * the workload, those of its whole namespace, and the mesh-wide ones in Istio's root namespace.
 */
export function findPolicies(
  inventory: Inventory,
  kind: keyof typeof POLICY_GROUPS,
  workload: Workload,
): Resource[] {
  const group = POLICY_GROUPS[kind];
  if (inventory.ofKind(group, kind).length === 0) return [];
  const rootNamespace = stringAt(meshConfigIn(inventory), 'rootNamespace') ?? 'istio-system';
  const inOwnNamespace = inventory.inNamespace(group, kind, workload.namespace);
  const inRootNamespace = inventory.inNamespace(group, kind, rootNamespace);
  const hasNoSelector = (policy: Resource) => selectorOf(policy) === undefined;
  const matchesWorkload = (policy: Resource) =>
    matchesSelector(selectorOf(policy), workload.labels);
  // In the root namespace, only an AuthorizationPolicy can select workloads of other namespaces.
  const appliesFromRoot = kind === 'AuthorizationPolicy' ? matchesWorkload : hasNoSelector;
  return [
    ...inOwnNamespace.filter((policy) => !hasNoSelector(policy) && matchesWorkload(policy)),
    ...inOwnNamespace.filter(hasNoSelector),
    ...inRootNamespace.filter(appliesFromRoot),
  ];
}

/** A Sidecar has its selector in `workloadSelector`, and the other kinds have theirs in `selector`. */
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
  /** The policy selects this workload by its labels, so its author expects the workload to be in the mesh. */
  isTargeted: boolean;
}

/**
 * The mutual TLS mode in which a workload accepts calls. Undefined if no PeerAuthentication in the
 * input sets it. As in Istio, a port's mode overrides its policy's, and `UNSET` defers to the next.
 */
export function mtlsOf(inventory: Inventory, workload: Workload): Mtls | undefined {
  for (const policy of findPolicies(inventory, 'PeerAuthentication', workload)) {
    const mode = [
      stringAt(policy.source, 'spec', 'portLevelMtls', String(workload.port), 'mode'),
      stringAt(policy.source, 'spec', 'mtls', 'mode'),
    ].find((given) => given !== undefined && given !== 'UNSET');
    if (mode !== undefined) return { mode, policy, isTargeted: selectorOf(policy) !== undefined };
  }
  return undefined;
}

export interface Egress {
  /** The proxy blocks traffic to any destination that it does not know. */
  isRegistryOnly: boolean;
  /** Whether the proxy knows a Service. A Sidecar resource can limit which ones it knows. */
  knowsService: (service: string, namespace: string) => boolean;
}

/** Which outbound traffic a workload's proxy allows, by its Sidecar resource or else the mesh's config. */
export function egressOf(inventory: Inventory, workload: Workload): Egress {
  const [sidecar] = findPolicies(inventory, 'Sidecar', workload);
  const spec = valueAt(sidecar?.source, 'spec');
  const policy =
    valueAt(spec, 'outboundTrafficPolicy') ??
    valueAt(meshConfigIn(inventory), 'outboundTrafficPolicy');
  // If the policy names no mode, Istio takes the enum's zero value, which is the stricter mode.
  const mode = stringAt(policy, 'mode') ?? 'REGISTRY_ONLY';
  const hosts = listAt(spec, 'egress').flatMap((listener) =>
    listAt(listener, 'hosts').map(scalarText),
  );
  const knowsService = (service: string, namespace: string) =>
    hosts.length === 0 ||
    hosts.some((entry) => {
      // An entry is `NAMESPACE/HOST`. `*` means every namespace, and `.` means the workload's own.
      const [scope, host = ''] = entry.split('/');
      const listedNamespace = scope === '.' ? workload.namespace : scope;
      const matchesNamespace = scope === '*' || listedNamespace === namespace;
      const matchesHost = host.startsWith('*') || host.startsWith(`${service}.${namespace}.`);
      return matchesNamespace && matchesHost;
    });
  return { isRegistryOnly: !isAbsent(policy) && mode === 'REGISTRY_ONLY', knowsService };
}
