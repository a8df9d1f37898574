/** A Katib, an Istio or a CRD in the input that is too old for the chosen modes. */
import { finding, type Finding } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import { katibWorkloads } from '../../katib/install';
import { isIstiod } from '../../krm/order';
import type { Resource } from '../../krm/resource';
import type { PlannedTrial } from '../../plan';
import type { PodPlan } from '../../plan/plan';
import { isMap, type Json, listAt, type Path, stringAt, valueAt, walkJson } from '../../text/json';
import { pluralOf } from '../../workloads/job-kinds';
import { type Check, runAll } from '../check';

interface Requirement {
  product: string;
  major: number;
  minor: number;
  /** What needs this version, for the finding's message. */
  need: string;
}

const KATIB_FOR_NATIVE_COLLECTOR: Requirement = {
  product: 'Katib',
  major: 0,
  minor: 18,
  need: 'collector.mode native needs v0.18',
};
const KATIB_FOR_NATIVE_SIDECARS: Requirement = {
  product: 'Katib',
  major: 0,
  minor: 17,
  need: "before v0.17 its pod webhook takes restartPolicy off native sidecars, Istio's included",
};
const ISTIO_FOR_NATIVE_PROXY: Requirement = {
  product: 'Istio',
  major: 1,
  minor: 24,
  need: 'istio.mode native needs 1.24',
};

const IMAGE_PATH = ['spec', 'template', 'spec', 'containers', 0, 'image'];
const VERSION_TAG = /:v?(\d+)\.(\d+)[^/]*$/;

export const tooOldVersions: Check = (run) => runAll([tooOldKatib, tooOldIstio, tooOldCrds], run);

const tooOldKatib: Check = function* ({ inventory, trials }) {
  const pods = trials.flatMap(({ plan }) => plan.pods);
  const controllers = katibWorkloads(inventory, 'controller');
  if (pods.some(({ collector }) => collector?.handover.isSidecar)) {
    yield* reportIfAllTooOld(controllers, KATIB_FOR_NATIVE_COLLECTOR);
  } else if (pods.some(showsNativeSidecarToWebhook)) {
    yield* reportIfAllTooOld(controllers, KATIB_FOR_NATIVE_SIDECARS);
  }
};

function showsNativeSidecarToWebhook({ mesh, sidecars, webhookLabels }: PodPlan): boolean {
  const bypassesWebhook = webhookLabels !== undefined;
  return !bypassesWebhook && (mesh.nativeSidecar === true || sidecars.names.length > 0);
}

const tooOldIstio: Check = function* ({ inventory, trials }) {
  const hasNativeProxy = trials.some(({ plan }) =>
    plan.pods.some(({ mesh }) => mesh.nativeSidecar),
  );
  if (hasNativeProxy) {
    yield* reportIfAllTooOld(inventory.resources.filter(isIstiod), ISTIO_FOR_NATIVE_PROXY);
  }
};

/** During an upgrade two revisions run side by side, so it is enough that one Deployment may be new enough. */
function* reportIfAllTooOld(
  deployments: readonly Resource[],
  required: Requirement,
): Iterable<Finding> {
  const [first] = deployments;
  if (!first || !deployments.every((deployment) => isOlder(deployment, required))) return;
  const { major = '', minor = '' } = readVersionTag(first) ?? {};
  const what = `${required.product} ${major}.${minor}`;
  yield finding('version-too-old', first.place(IMAGE_PATH), { what, need: required.need });
}

/** False for an image whose tag is not a version. */
function isOlder(deployment: Resource, required: Requirement): boolean {
  const version = readVersionTag(deployment);
  if (!version) return false;
  const major = Number(version.major);
  return major === required.major ? Number(version.minor) < required.minor : major < required.major;
}

function readVersionTag(deployment: Resource): { major: string; minor: string } | undefined {
  const [, major, minor] = VERSION_TAG.exec(stringAt(deployment.source, ...IMAGE_PATH) ?? '') ?? [];
  return major && minor ? { major, minor } : undefined;
}

/** The API server drops the fields of a job that its CRD does not have. Each CRD is reported once. */
const tooOldCrds: Check = function* ({ inventory, trials }) {
  const reported = new Set<Resource>();
  for (const trial of trials) {
    const name = `${pluralOf(trial.kind)}.${trial.kind.group}`;
    const [crd] = inventory.named('apiextensions.k8s.io', 'CustomResourceDefinition', name);
    if (!crd || reported.has(crd)) continue;
    const need = whyCrdIsTooOld(crd, trial, inventory);
    if (need === undefined) continue;
    reported.add(crd);
    yield finding('version-too-old', crd.place(), { what: `The ${trial.kind.kind} CRD`, need });
  }
};

function whyCrdIsTooOld(
  crd: Resource,
  trial: PlannedTrial,
  inventory: Inventory,
): string | undefined {
  const { pods } = trial.plan;
  const [firstPod] = pods;
  // A TrainJob has no pod template. Its pods get their labels and annotations from a list of overrides.
  if (firstPod && 'list' in firstPod.pod.metadata) {
    const listPath = firstPod.pod.metadata.list;
    const field = String(listPath.at(-1));
    if (!usesOverrideList(trial, firstPod, listPath, inventory)) return undefined;
    const hasFullSchema = findPropertySchemas(crd, 'runtimeRef', inventory).length > 0;
    if (!hasFullSchema || findPropertySchemas(crd, field, inventory).length > 0) return undefined;
    return `it has no ${field}; on Trainer 2.1, give the template an empty podTemplateOverrides`;
  }

  const hasNativeSidecar = pods.some(
    ({ collector, sidecars }) => collector?.handover.isSidecar || sidecars.names.length > 0,
  );
  if (!hasNativeSidecar) return undefined;
  const dropsRestartPolicy = findPropertySchemas(crd, 'initContainers', inventory)
    .map((schema) => valueAt(schema, 'items', 'properties'))
    .some((properties) => isMap(properties) && !('restartPolicy' in properties));
  return dropsRestartPolicy
    ? 'it drops restartPolicy from init containers, which native sidecars need'
    : undefined;
}

function usesOverrideList(
  { template }: PlannedTrial,
  { mesh }: PodPlan,
  listPath: Path,
  inventory: Inventory,
): boolean {
  if (listAt(inventory.current(template.resource), ...listPath).length > 0) return true;
  // A template in a ConfigMap is text, which that path does not reach into. There the plan has to tell.
  return template.isShared && (mesh.nativeSidecar ?? Object.keys(mesh.labels).length > 0);
}

/** The schemas of every property of that name in a CRD, at any depth. */
function findPropertySchemas(crd: Resource, name: string, inventory: Inventory): Json[] {
  return inventory.cached(`${crd.name} ${name}`, () =>
    [...walkJson(crd.source)].flatMap(([, schema]) => valueAt(schema, 'properties', name) ?? []),
  );
}
