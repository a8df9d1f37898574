/** Objects that a trial's pods refer to, and that the input has under another name or in another namespace. */
import { finding } from '../../findings/finding';
import { awaitsHashSuffix, hasHashSuffix } from '../../inventory/config-maps';
import type { Inventory } from '../../inventory/inventory';
import type { Resource } from '../../krm/resource';
import type { PlannedTrial } from '../../plan';
import { type Json, type Path, valueAt, walkJson } from '../../text/json';
import { type Check, trialsInUse } from '../check';

interface ObjectKind {
  group: string;
  kind: string;
  isClusterScoped?: true;
}

const CONFIG_MAP: ObjectKind = { group: '', kind: 'ConfigMap' };
const SECRET: ObjectKind = { group: '', kind: 'Secret' };
const CLAIM: ObjectKind = { group: '', kind: 'PersistentVolumeClaim' };
const ACCOUNT: ObjectKind = { group: '', kind: 'ServiceAccount' };
const PRIORITY: ObjectKind = {
  group: 'scheduling.k8s.io',
  kind: 'PriorityClass',
  isClusterScoped: true,
};
const RUNTIME: ObjectKind = { group: 'node.k8s.io', kind: 'RuntimeClass', isClusterScoped: true };

/**
 * The kind of object that a field names, by the last one or two keys of the field's path. Every kind of
 * job has these fields under the same keys as a pod.
 */
const KIND_BY_FIELD = new Map([
  ['configMap.name', CONFIG_MAP],
  ['configMapRef.name', CONFIG_MAP],
  ['configMapKeyRef.name', CONFIG_MAP],
  ['secret.name', SECRET],
  ['secret.secretName', SECRET],
  ['secretRef.name', SECRET],
  ['secretKeyRef.name', SECRET],
  ['nodePublishSecretRef.name', SECRET],
  ['imagePullSecrets.name', SECRET],
  ['persistentVolumeClaim.claimName', CLAIM],
  ['serviceAccountName', ACCOUNT],
  ['priorityClassName', PRIORITY],
  ['runtimeClassName', RUNTIME],
]);

/** Kubernetes or Kubeflow makes these in every namespace. */
const NAMES_IN_EVERY_NAMESPACE = [
  'default',
  'default-editor',
  'default-viewer',
  'kube-root-ca.crt',
];
/** An operator makes a Secret of the same name from each object of these kinds. */
const SECRET_SOURCES: ObjectKind[] = [
  { group: 'bitnami.com', kind: 'SealedSecret' },
  { group: 'external-secrets.io', kind: 'ExternalSecret' },
];

interface Reference {
  target: ObjectKind;
  name: string;
  /** Where the name is, in the object that holds the template. */
  path: Path;
  /** The pod may start without the object. */
  isOptional: boolean;
}

export const staleReferences: Check = function* ({ inventory, trials, recalled }) {
  const targets = [...KIND_BY_FIELD.values()];
  if (targets.every(({ group, kind }) => inventory.ofKind(group, kind).length === 0)) return;
  for (const trial of trialsInUse(trials)) {
    const { resource, owners } = trial.template;
    for (const reference of listTrialReferences(trial)) {
      const { target, name, path, isOptional } = reference;
      for (const { resource: owner } of owners) {
        const intended = findIntendedObject(reference, owner, inventory);
        if (!intended) continue;

        const isInOtherNamespace = intended.name === name && !awaitsHashSuffix(intended);
        const finalName = awaitsHashSuffix(intended) ? `${intended.name}-HASH` : intended.name;
        const actual = isInOtherNamespace
          ? `only in the namespace ${intended.namespace ?? ''}`
          : `as ${finalName}`;
        const details = { kind: target.kind, name, actual };
        const found = finding('pod-reference-stale', resource.place(path), details);
        // kustomize appends the hash at the end of a build, so no later step will correct the reference.
        const isRenamedForGood = !isInOtherNamespace && hasHashSuffix(intended);
        const isError = isRenamedForGood && !isOptional && !recalled.has(owner);
        yield isError ? { ...found, severity: 'error' } : found;
        // A reference is reported once, however many Experiments use the template.
        break;
      }
    }
  }
};

/** One reference for each object that a trial's pods refer to. A required reference wins over an optional one. */
function listTrialReferences({ template, plan }: PlannedTrial): Reference[] {
  const references = findReferences(template.reader.map(template.path)).map((reference) => ({
    ...reference,
    path: [...template.path, ...reference.path],
  }));
  // What comes from a runtime or a patch has no place of its own in the template, so it gets the pod's.
  for (const { pod, trainer } of plan.pods) {
    if (pod.spec) continue;
    for (const reference of findReferences([pod.specFields, trainer?.fields ?? null])) {
      references.push({ ...reference, path: [...pod.path] });
    }
  }

  const byObject = new Map<string, Reference>();
  for (const reference of references) {
    const key = `${reference.target.kind}/${reference.name}`;
    const earlier = byObject.get(key);
    if (!earlier || (earlier.isOptional && !reference.isOptional)) byObject.set(key, reference);
  }
  return [...byObject.values()];
}

/** The references at any depth of a value. Their paths start at that value. */
function findReferences(value: Json): Reference[] {
  const references: Reference[] = [];
  for (const [path, name] of walkJson(value)) {
    if (typeof name !== 'string' || name === '') continue;
    const keys = path.filter((step) => typeof step === 'string');
    const parentKey = keys.at(-2) ?? '';
    const key = keys.at(-1) ?? '';
    const target = KIND_BY_FIELD.get(`${parentKey}.${key}`) ?? KIND_BY_FIELD.get(key);
    if (!target) continue;
    const isOptional =
      valueAt(value, ...path.slice(0, -1), 'optional') === true || parentKey === 'imagePullSecrets';
    references.push({ target, name, path, isOptional });
  }
  return references;
}

/**
 * The object that a reference probably means, but will not find: one that kustomize has renamed, or one
 * in another namespace. Undefined if the pod will find its object, or if the input has nothing like it.
 */
function findIntendedObject(
  { target, name }: Reference,
  owner: Resource,
  inventory: Inventory,
): Resource | undefined {
  if (NAMES_IN_EVERY_NAMESPACE.includes(name)) return undefined;
  const isVisibleToPod = ({ namespace }: Resource) =>
    target.isClusterScoped === true ||
    namespace === undefined ||
    owner.namespace === undefined ||
    namespace === owner.namespace;

  const kinds = target === SECRET ? [SECRET, ...SECRET_SOURCES] : [target];
  const withSameName = kinds.flatMap(({ group, kind }) => inventory.named(group, kind, name));
  if (withSameName.some((object) => isVisibleToPod(object) && !awaitsHashSuffix(object))) {
    return undefined;
  }

  const withSimilarName = inventory.cached(`${target.kind} like ${name}`, () =>
    inventory.ofKind(target.group, target.kind).filter((object) => object.name.includes(name)),
  );
  const renamed = withSimilarName.find(
    (object) => isVisibleToPod(object) && isRenamedFrom(name, object, owner),
  );
  return renamed ?? withSameName[0];
}

/**
 * Whether kustomize has made the candidate's name from `name`. kustomize gives the Experiment the same
 * prefix and suffix, which tells a renamed object from one that merely has a longer name.
 */
function isRenamedFrom(name: string, candidate: Resource, owner: Resource): boolean {
  if (candidate.previous('Names').includes(name)) return true;
  const nameWithoutHash = hasHashSuffix(candidate)
    ? candidate.name.replace(/-[^-]*$/, '')
    : candidate.name;
  const start = nameWithoutHash.indexOf(name);
  if (start < 0) return false;
  const prefix = nameWithoutHash.slice(0, start);
  const suffix = nameWithoutHash.slice(start + name.length);
  return owner.name.startsWith(prefix) && owner.name.endsWith(suffix);
}
