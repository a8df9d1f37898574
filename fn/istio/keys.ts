/** The labels, annotations and ports of Istio's that this tool reads or writes. */
export const ISTIO_INJECTION = 'istio-injection';
export const ISTIO_REVISION = 'istio.io/rev';
export const ISTIO_DATAPLANE = 'istio.io/dataplane-mode';
export const ISTIO_INJECT = 'sidecar.istio.io/inject';
export const ISTIO_TEMPLATES = 'inject.istio.io/templates';
export const ISTIO_NATIVE_SIDECAR = 'sidecar.istio.io/nativeSidecar';
/** The injector puts this annotation on each pod that it gives a proxy. */
export const ISTIO_STATUS = 'sidecar.istio.io/status';
export const ISTIO_STATUS_PORT = 'status.sidecar.istio.io/port';
export const ISTIO_EXCLUDED_PORTS = 'traffic.sidecar.istio.io/excludeOutboundPorts';
export const ISTIO_EXCLUDED_RANGES = 'traffic.sidecar.istio.io/excludeOutboundIPRanges';
export const ISTIO_INCLUDED_RANGES = 'traffic.sidecar.istio.io/includeOutboundIPRanges';
export const ISTIO_INBOUND_PORTS = 'traffic.sidecar.istio.io/includeInboundPorts';
export const ISTIO_EXCLUDED_INBOUND_PORTS = 'traffic.sidecar.istio.io/excludeInboundPorts';

/** This annotation holds the proxy's settings, as YAML or JSON. */
export const ISTIO_PROXY_CONFIG = 'proxy.istio.io/config';
/** The proxy setting that delays the pod's other containers until the proxy is ready. */
export const HOLD_APPLICATION = 'holdApplicationUntilProxyStarts';

export const PROXY_CONTAINER = 'istio-proxy';
export const PROXY_USER = 1337;
/** All traffic between two ambient pods goes through a tunnel on this port. */
export const TUNNEL_PORT = 15008;
/** The proxy answers readiness checks on this port and path. */
export const READY_PORT = 15021;
export const READY_PATH = '/healthz/ready';
/** By default, the proxy takes the request to quit on this port and path. */
export const STATUS_PORT = 15020;
export const QUIT_PATH = '/quitquitquit';

export function isIstioKey(key: string): boolean {
  return key.includes('istio.io/');
}
