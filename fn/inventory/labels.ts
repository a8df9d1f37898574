/** The labels and annotations that Katib and Istio read. */
export const KATIB_NAMESPACE_LABEL = 'katib.kubeflow.org/metrics-collector-injection';
export const OLD_KATIB_NAMESPACE_LABEL = 'katib-metricscollector-injection';
export const KATIB_COMPONENT = 'katib.kubeflow.org/component';
export const KATIB_EXPERIMENT = 'katib.kubeflow.org/experiment';
export const KATIB_TRIAL = 'katib.kubeflow.org/trial';
export const KATIB_WEBHOOKS = 'katib.kubeflow.org/webhooks';
/** Katib v0.17 honours only the second of these, so a pod that opts out gets both. */
export const POD_OPT_OUT = { [KATIB_WEBHOOKS]: 'disabled', [KATIB_NAMESPACE_LABEL]: 'disabled' };

export const ISTIO_INJECTION = 'istio-injection';
export const ISTIO_REVISION = 'istio.io/rev';
export const ISTIO_DATAPLANE = 'istio.io/dataplane-mode';
export const ISTIO_INJECT = 'sidecar.istio.io/inject';
export const ISTIO_NATIVE_SIDECAR = 'sidecar.istio.io/nativeSidecar';
export const ISTIO_PROXY_CONFIG = 'proxy.istio.io/config';
export const ISTIO_STATUS_PORT = 'status.sidecar.istio.io/port';
export const ISTIO_EXCLUDED_PORTS = 'traffic.sidecar.istio.io/excludeOutboundPorts';
