/** Recognises kinds of object by their headers, and ranks objects in the order in which they can be applied. */
import type { StoredResource } from './stored-resource';

/** The order in which objects are applied. The objects of each tier depend only on earlier tiers. */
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
export type TierRanker = (resource: StoredResource) => number;

const wordSet = (text: string) => new Set(text.trim().split(/\s+/));

/** The API groups under `.k8s.io` that are part of Kubernetes. Others there, such as `gateway.networking`, come from CRDs. */
const BUILT_IN_GROUPS =
  wordSet(`admissionregistration apiextensions apiregistration certificates coordination
  discovery events flowcontrol.apiserver networking node rbac.authorization resource scheduling storage`);

const CLUSTER_SCOPED =
  wordSet(`Namespace CustomResourceDefinition APIService CertificateSigningRequest ClusterRole
  ClusterRoleBinding ClusterTrustBundle CSIDriver CSINode DeviceClass FlowSchema IngressClass IPAddress
  MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration Node PersistentVolume
  PodSecurityPolicy PriorityClass PriorityLevelConfiguration ResourceSlice RuntimeClass ServiceCIDR StorageClass
  ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration VolumeAttachment
  VolumeAttributesClass`);

const WORKLOADS = wordSet(
  'CronJob DaemonSet Deployment Job Pod ReplicaSet ReplicationController StatefulSet',
);

export function isBuiltIn({ group }: StoredResource): boolean {
  return !group.includes('.') || BUILT_IN_GROUPS.has(group.replace(/\.k8s\.io$/, ''));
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

/** Whether an object is a Katib Experiment or Trial. */
export function isExperimentOrTrial({ group, kind }: StoredResource): boolean {
  return group === 'kubeflow.org' && (kind === 'Experiment' || kind === 'Trial');
}

/** Whether an object is a Kubeflow Profile, whose controller creates a Namespace of the same name. */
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

/** `istio-system`, and every namespace in which the resources have an istiod. */
export function istioNamespaces(resources: readonly StoredResource[]): Set<string> {
  return new Set([
    'istio-system',
    ...resources.filter(isIstiod).flatMap(({ namespace }) => namespace ?? []),
  ]);
}

/** Returns a function that ranks any of the resources. It reads only headers, so that sorting needs no parse. */
export function createTierRanker(resources: readonly StoredResource[]): TierRanker {
  const namespacesOfIstio = istioNamespaces(resources);
  const areProfilesFirst = profilesComeFirst(resources);
  return (resource) => {
    if (areProfilesFirst && isProfile(resource)) return TIERS.indexOf('namespaces');
    return TIERS.indexOf(tierOf(resource, namespacesOfIstio));
  };
}

/** Whether Profiles rank with the Namespaces that they create. They cannot if their own CRD is among the resources. */
export function profilesComeFirst(resources: readonly StoredResource[]): boolean {
  return !resources.some((crd) => crd.name === 'profiles.kubeflow.org' && !crd.isLocal);
}

function tierOf(resource: StoredResource, namespacesOfIstio: ReadonlySet<string>): Tier {
  const { kind, name, namespace = '' } = resource;
  if (isExperimentOrTrial(resource)) return 'experiments';
  if (!isBuiltIn(resource)) return 'custom';
  if (kind === 'Namespace') return 'namespaces';
  if (kind === 'CustomResourceDefinition') return 'crds';
  if (isWebhookConfiguration(resource)) return isIstioInjector(resource) ? 'istio' : 'webhooks';
  if (CLUSTER_SCOPED.has(kind)) return 'cluster';
  const isInIstioNamespace = namespacesOfIstio.has(namespace);
  if (!WORKLOADS.has(kind)) return isInIstioNamespace ? 'istio' : 'config';
  // Istio's gateways are in its namespace too, but they need the injector like any other workload.
  const isNodeAgent = isInIstioNamespace && /istio-cni|ztunnel/.test(name);
  return isIstiod(resource) || isNodeAgent ? 'istio' : 'workloads';
}
