/** A model of Istio's sidecar injector: which pods get a proxy, where it goes and what it is told. */
import { load } from 'js-yaml';

const INJECT = 'sidecar.istio.io/inject';

/** Whether a pod in a namespace with these labels gets a proxy. */
export function isInjected({ metadata, spec }, namespaceLabels) {
  const label = metadata?.labels?.[INJECT];
  const namespaceSays = namespaceLabels['istio-injection'];
  if (spec.hostNetwork || namespaceSays === 'disabled') return false;
  if (label !== undefined) return label === 'true';
  if (metadata?.annotations?.[INJECT] === 'false') return false;
  if (namespaceSays !== undefined) return namespaceSays === 'enabled';
  return 'istio.io/rev' in namespaceLabels;
}

function proxyOf(annotations, { image = 'proxy', env = [] }) {
  const settings = {
    STATUS_PORT: annotations['status.sidecar.istio.io/port'] ?? '15020',
    EXCLUDED_PORTS: annotations['traffic.sidecar.istio.io/excludeOutboundPorts'] ?? '',
  };
  return {
    name: 'istio-proxy',
    image,
    env: [...Object.entries(settings).map(([name, value]) => ({ name, value })), ...env],
  };
}

/**
 * A pod template as the injector leaves it. The image's entry point is the proxy; it takes the
 * argument `redirect` to set up the pod's traffic rules, and `/proxy wait` returns once it is ready.
 *
 * Options: `namespaceLabels`, `image`, the proxy's `env`, and `nativeSidecars`, which is
 * `unsupported` (before Istio 1.24), `optIn` (the default here) or `default` (from 1.27).
 */
export function injectProxy(podTemplate, options = Object.create(null)) {
  const { namespaceLabels = { 'istio-injection': 'enabled' }, nativeSidecars = 'optIn' } = options;
  const pod = structuredClone(podTemplate);
  if (!isInjected(pod, namespaceLabels)) return pod;

  const annotations = pod.metadata?.annotations ?? {};
  const asked = annotations['sidecar.istio.io/nativeSidecar'];
  const isNative =
    nativeSidecars !== 'unsupported' && (asked ? asked === 'true' : nativeSidecars === 'default');
  const proxy = proxyOf(annotations, options);
  const redirect = {
    ...structuredClone(proxy),
    name: 'istio-init',
    args: ['redirect'],
    securityContext: { runAsUser: 0, runAsNonRoot: false, capabilities: { add: ['NET_ADMIN'] } },
  };
  const { initContainers = [], containers } = pod.spec;
  if (isNative) {
    const startupProbe = {
      httpGet: { path: '/healthz/ready', port: 15021 },
      periodSeconds: 1,
      failureThreshold: 600,
    };
    const sidecar = { ...proxy, restartPolicy: 'Always', startupProbe };
    pod.spec.initContainers = [redirect, sidecar, ...initContainers];
    return pod;
  }
  const config = load(annotations['proxy.istio.io/config'] ?? '{}');
  // The kubelet starts containers in order, and not the next before a postStart hook has returned.
  const lifecycle = { postStart: { exec: { command: ['/proxy', 'wait'] } } };
  pod.spec.initContainers = [...initContainers, redirect];
  pod.spec.containers = config['holdApplicationUntilProxyStarts']
    ? [{ ...proxy, lifecycle }, ...containers]
    : [...containers, proxy];
  return pod;
}
