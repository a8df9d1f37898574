import type { StoredResource } from './stored-resource';

/** The order of application: each tier needs only those before it. */
export const TIERS = [
  'namespaces',
  'crds',
  'cluster',
  'istio',
  'config',
  'workloads',
  'webhooks',
  'custom',
  'experiments',
] as const;
export type Tier = (typeof TIERS)[number];
/** Gives an object's position in TIERS. */
export type Tiers = (resource: StoredResource) => number;

const words = (text: string) => new Set(text.trim().split(/\s+/));

const BUILT_IN_K8S_IO =
  words(`admissionregistration apiextensions apiregistration certificates coordination
  discovery events flowcontrol.apiserver networking node rbac.authorization resource scheduling storage`);

const CLUSTER_SCOPED =
  words(`Namespace CustomResourceDefinition APIService CertificateSigningRequest ClusterRole
  ClusterRoleBinding ClusterTrustBundle CSIDriver CSINode DeviceClass FlowSchema IngressClass IPAddress
  MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Node PersistentVolume
  PodSecurityPolicy PriorityClass PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass
  ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment
  VolumeAttributesClass`);

const WORKLOADS = words(
  'CronJob DaemonSet Deployment Job Pod ReplicaSet ReplicationController StatefulSet',
);

export function isBuiltIn({ group }: StoredResource): boolean {
  return !group.includes('.') || BUILT_IN_K8S_IO.has(group.replace(/\.k8s\.io$/, ''));
}

export function isBuiltInClusterScoped(resource: StoredResource): boolean {
  return isBuiltIn(resource) && CLUSTER_SCOPED.has(resource.kind);
}

export function isWorkload(resource: StoredResource): boolean {
  return isBuiltIn(resource) && WORKLOADS.has(resource.kind);
}

export function isWebhookConfiguration({ group, kind }: StoredResource): boolean {
  return group === 'admissionregistration.k8s.io' && kind.endsWith('WebhookConfiguration');
}

/** An Experiment, or one Trial of one. */
export function isSweep({ group, kind }: StoredResource): boolean {
  return group === 'kubeflow.org' && (kind === 'Experiment' || kind === 'Trial');
}

export function isProfile(resource: StoredResource): boolean {
  return resource.is('kubeflow.org', 'Profile');
}

export function isIstiod(resource: StoredResource): boolean {
  return resource.is('apps', 'Deployment') && /(^|-)istiod(-|$)/.test(resource.name);
}

export function isIstioInjector({ kind, name }: StoredResource): boolean {
  return (
    kind === 'MutatingWebhookConfiguration' && /istio-(sidecar-injector|revision-tag)/.test(name)
  );
}

export function istioNamespaces(resources: readonly StoredResource[]): Set<string> {
  return new Set([
    'istio-system',
    ...resources.filter(isIstiod).flatMap(({ namespace }) => namespace ?? []),
  ]);
}

/** Ranks each of the resources by its header alone, so that ordering costs no parse. */
export function tiersOf(resources: readonly StoredResource[]): Tiers {
  const istio = istioNamespaces(resources);
  const leads = profilesLead(resources);
  return (resource) =>
    TIERS.indexOf(leads && isProfile(resource) ? 'namespaces' : tierOf(resource, istio));
}

/** Profiles rank as the Namespaces that they create, unless their own CRD is still to be applied. */
export function profilesLead(resources: readonly StoredResource[]): boolean {
  return !resources.some((crd) => crd.name === 'profiles.kubeflow.org' && !crd.isLocal);
}

function tierOf(resource: StoredResource, istio: ReadonlySet<string>): Tier {
  const { kind, name, namespace = '' } = resource;
  if (isSweep(resource)) return 'experiments';
  if (!isBuiltIn(resource)) return 'custom';
  if (kind === 'Namespace') return 'namespaces';
  if (kind === 'CustomResourceDefinition') return 'crds';
  if (isWebhookConfiguration(resource)) return isIstioInjector(resource) ? 'istio' : 'webhooks';
  if (CLUSTER_SCOPED.has(kind)) return 'cluster';
  if (!WORKLOADS.has(kind)) return istio.has(namespace) ? 'istio' : 'config';
  // Gateways share the namespace, but need the injector like any other workload.
  return isIstiod(resource) || (istio.has(namespace) && /istio-cni|ztunnel/.test(name))
    ? 'istio'
    : 'workloads';
}
