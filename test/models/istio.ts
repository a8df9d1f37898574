/** A model of Istio 1.29: which pods get a proxy, what it is told, and what it does with a connection. */
import { load } from 'js-yaml';

const INJECT = 'sidecar.istio.io/inject';

function isInjected({ metadata, spec }, namespaceLabels) {
  const label = metadata.labels?.[INJECT];
  const namespaceSays = namespaceLabels['istio-injection'];
  if (spec.hostNetwork || namespaceSays === 'disabled') return false;
  if (label !== undefined) return label === 'true';
  return metadata.annotations?.[INJECT] !== 'false' && namespaceSays === 'enabled';
}

function settingsOf(annotations, config) {
  const traffic = (name, otherwise = '') =>
    annotations[`traffic.sidecar.istio.io/${name}`] ?? otherwise;
  return {
    STATUS_PORT: annotations['status.sidecar.istio.io/port'] ?? config.statusPort ?? 15020,
    INBOUND_PORTS: traffic('includeInboundPorts', '*'),
    EXCLUDED_INBOUND_PORTS: traffic('excludeInboundPorts'),
    EXCLUDED_RANGES: traffic('excludeOutboundIPRanges'),
    ...config.proxyMetadata,
  };
}

/**
 * A pod as the injector leaves it. The image's entry point is the proxy; it takes the argument
 * `redirect` to set up the pod's traffic rules, and `wait` to return once the proxy is ready.
 */
export function injectProxy(original, namespaceLabels, image) {
  const pod = structuredClone(original);
  if (!isInjected(pod, namespaceLabels)) return pod;

  const annotations = pod.metadata.annotations ?? {};
  const config = load(annotations['proxy.istio.io/config'] ?? '{}');
  const settings = Object.entries(settingsOf(annotations, config));
  const env = [
    ...settings.map(([name, value]) => ({ name, value: String(value) })),
    { name: 'NAMESPACE', value: pod.metadata.namespace },
  ];
  const proxy = { name: 'istio-proxy', image, env, securityContext: { runAsUser: 1337 } };
  const excludedPorts = annotations['traffic.sidecar.istio.io/excludeOutboundPorts'];
  const redirect = {
    ...proxy,
    name: 'istio-init',
    args: ['redirect', ...(excludedPorts === undefined ? [] : ['-o', excludedPorts])],
    securityContext: { runAsUser: 0, runAsNonRoot: false, capabilities: { add: ['NET_ADMIN'] } },
  };
  pod.metadata.annotations = { ...annotations, 'sidecar.istio.io/status': '{}' };
  const { initContainers = [], containers } = pod.spec;
  if (annotations['sidecar.istio.io/nativeSidecar'] !== 'false') {
    const startupProbe = {
      httpGet: { path: '/healthz/ready', port: 15021 },
      periodSeconds: 1,
      failureThreshold: 600,
    };
    const sidecar = { ...proxy, restartPolicy: 'Always', startupProbe };
    pod.spec.initContainers = [redirect, sidecar, ...initContainers];
    return pod;
  }
  // The kubelet starts containers in order, and not the next before a postStart hook has returned.
  const lifecycle = { postStart: { exec: { command: ['/app/proxy', 'wait'] } } };
  pod.spec.initContainers = [...initContainers, redirect];
  pod.spec.containers = config.holdApplicationUntilProxyStarts
    ? [{ ...proxy, lifecycle }, ...containers]
    : [...containers, proxy];
  return pod;
}

const hasProxy = ({ spec }) =>
  [...(spec.initContainers ?? []), ...spec.containers].some(({ name }) => name === 'istio-proxy');

const selects = ({ metadata, spec }, pod) =>
  spec.selector &&
  metadata.namespace === pod.metadata.namespace &&
  Object.entries(spec.selector).every(([key, value]) => pod.metadata.labels?.[key] === value);

/**
 * How a proxy in `namespace` carries a connection: `mutual` TLS, `plain`, or it is `blocked`. Only a
 * Service that the namespace's Sidecar shows, and a port that it declares, is known to the proxy.
 */
export function routeOf({ namespace, address, port }, { services, pods, sidecar }) {
  const hosts = sidecar?.spec.egress?.flatMap((egress) => egress.hosts) ?? ['*/*'];
  const shown = hosts.map((host) => host.split('/')[0].replace(/^\.$/, namespace));
  for (const service of services) {
    const { metadata, spec } = service;
    if (!shown.includes('*') && !shown.includes(metadata.namespace)) continue;
    if (!spec.ports?.some((declared) => declared.port === port)) continue;
    const behind = pods.filter((pod) => selects(service, pod));
    const isHeadless = spec.clusterIP === 'None';
    const reached = isHeadless ? behind.filter(({ status }) => status.podIP === address) : behind;
    if (isHeadless ? reached.length > 0 : spec.clusterIP === address)
      return reached.some(hasProxy) ? 'mutual' : 'plain';
  }
  return sidecar?.spec.outboundTrafficPolicy?.mode === 'REGISTRY_ONLY' ? 'blocked' : 'plain';
}
