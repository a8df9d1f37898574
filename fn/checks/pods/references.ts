/** Objects that a trial's pods refer to, and that the input has under another name or in another namespace. */
import { finding } from '../../findings/finding';
import { awaitsHash, hasHash } from '../../inventory/config-maps';
import type { Inventory } from '../../inventory/inventory';
import type { Resource } from '../../krm/resource';
import type { PlannedTrial } from '../../plan';
import { at, type Json, nodesIn, type Path } from '../../text/json';
import { type Check, inUse } from '../check';

interface Referent {
  group: string;
  kind: string;
  isClusterScoped?: true;
}

const CONFIG_MAP: Referent = { group: '', kind: 'ConfigMap' };
const SECRET: Referent = { group: '', kind: 'Secret' };
const CLAIM: Referent = { group: '', kind: 'PersistentVolumeClaim' };
const ACCOUNT: Referent = { group: '', kind: 'ServiceAccount' };
const PRIORITY: Referent = {
  group: 'scheduling.k8s.io',
  kind: 'PriorityClass',
  isClusterScoped: true,
};
const RUNTIME: Referent = { group: 'node.k8s.io', kind: 'RuntimeClass', isClusterScoped: true };

/** By the last keys of the path to the name. Every kind of job spells these as a pod does. */
const FIELDS = new Map([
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
const EVERYWHERE = ['default', 'default-editor', 'default-viewer', 'kube-root-ca.crt'];
/** Each of these becomes a Secret of its own name. */
const SECRET_MAKERS: Referent[] = [
  { group: 'bitnami.com', kind: 'SealedSecret' },
  { group: 'external-secrets.io', kind: 'ExternalSecret' },
];

interface Reference {
  referent: Referent;
  name: string;
  /** Within the object that holds the template. */
  path: Path;
  /** The pod may start without it. */
  isOptional: boolean;
}

export const staleReferences: Check = function* ({ inventory, trials, recalled }) {
  const referents = [...FIELDS.values()];
  if (referents.every(({ group, kind }) => inventory.ofKind(group, kind).length === 0)) return;
  for (const trial of inUse(trials)) {
    const { resource, owners } = trial.template;
    for (const { referent, name, path, isOptional } of referencesOf(trial)) {
      const matches = owners.flatMap(({ resource: owner }) => {
        const meant = objectMeant(referent, name, owner, inventory);
        return meant ? [{ owner, meant }] : [];
      });
      const [match] = matches;
      if (!match) continue;
      const { owner, meant } = match;
      const isMoved = meant.name === name && !awaitsHash(meant);
      const actual = isMoved
        ? `only in the namespace ${meant.namespace ?? ''}`
        : `as ${meant.name}${awaitsHash(meant) ? '-HASH' : ''}`;
      const details = { kind: referent.kind, name, actual };
      const found = finding('pod-reference-stale', resource.place(path), details);
      // A hash comes last in a build, so nothing will mend the reference any more.
      const isSure = !isMoved && hasHash(meant) && !isOptional && !recalled.has(owner);
      yield isSure ? { ...found, severity: 'error' } : found;
    }
  }
};

/** Each object once. What a runtime or a patch brings has no place of its own in the template. */
function referencesOf({ template, plan }: PlannedTrial): Reference[] {
  const written = referencesIn(template.reader.map(template.path)).map((reference) => ({
    ...reference,
    path: [...template.path, ...reference.path],
  }));
  const brought = plan.pods
    .filter(({ pod }) => !pod.spec)
    .flatMap(({ pod, trainer }) =>
      referencesIn([pod.specFields, trainer?.fields ?? null]).map((reference) => ({
        ...reference,
        path: pod.path,
      })),
    );
  const byObject = new Map<string, Reference>();
  for (const reference of [...written, ...brought]) {
    const key = `${reference.referent.kind}/${reference.name}`;
    const earlier = byObject.get(key);
    if (!earlier || (earlier.isOptional && !reference.isOptional)) byObject.set(key, reference);
  }
  return [...byObject.values()];
}

function referencesIn(value: Json): Reference[] {
  return [...nodesIn(value)].flatMap(([path, name]) => {
    if (typeof name !== 'string' || name === '') return [];
    const keys = path.filter((step) => typeof step === 'string');
    const parent = keys.at(-2) ?? '';
    const key = keys.at(-1) ?? '';
    const referent = FIELDS.get(`${parent}.${key}`) ?? FIELDS.get(key);
    if (!referent) return [];
    const isOptional =
      at(value, ...path.slice(0, -1), 'optional') === true || parent === 'imagePullSecrets';
    return { referent, name, path, isOptional };
  });
}

/** Undefined if the input has the object where the pod will look for it, or has nothing like it. */
function objectMeant(
  referent: Referent,
  name: string,
  owner: Resource,
  inventory: Inventory,
): Resource | undefined {
  const { group, kind, isClusterScoped } = referent;
  const isThere = ({ namespace }: Resource) =>
    isClusterScoped === true ||
    namespace === undefined ||
    owner.namespace === undefined ||
    namespace === owner.namespace;
  const namesakes = [referent, ...(referent === SECRET ? SECRET_MAKERS : [])].flatMap((one) =>
    inventory.named(one.group, one.kind, name),
  );
  if (EVERYWHERE.includes(name) || namesakes.some((one) => isThere(one) && !awaitsHash(one)))
    return undefined;
  const alike = inventory.once(`${kind} like ${name}`, () =>
    inventory.ofKind(group, kind).filter((one) => one.name.includes(name)),
  );
  return alike.find((one) => isThere(one) && wasCalled(name, one, owner)) ?? namesakes[0];
}

/** kustomize gives the Experiment the same prefix and suffix, which tells them from a longer name. */
function wasCalled(name: string, candidate: Resource, owner: Resource): boolean {
  if (candidate.previous('Names').includes(name)) return true;
  const stem = hasHash(candidate) ? candidate.name.replace(/-[^-]*$/, '') : candidate.name;
  const start = stem.indexOf(name);
  if (start < 0) return false;
  const prefix = stem.slice(0, start);
  const suffix = stem.slice(start + name.length);
  return owner.name.startsWith(prefix) && owner.name.endsWith(suffix);
}
