/** Says which Istio and collector modes each template got, and which templates got none. */
import { isUserAnnotation } from '../config/annotations';
import { finding } from '../findings/finding';
import { OBSTACLES } from '../findings/reasons';
import type { Inventory } from '../inventory/inventory';
import { findDatabaseManager } from '../katib/database';
import type { PlannedTrial } from '../plan';
import { NOBODY } from '../plan/collector/security-context';
import type { PodPlan, TrialPlan } from '../plan/plan';
import { scalarText, valueAt } from '../text/json';
import { findTemplates } from '../workloads/templates';
import type { Check } from './check';
import { listTrialPods } from './trial-pods';

/** Templates that are missing, unreadable, or of a kind of job whose pods are not known. */
export const unhydratedTemplates: Check = function* ({ inventory, trials, kept }) {
  const { templates, findings } = findTemplates(inventory);
  yield* findings;
  const planned = new Set(trials.map(({ template }) => template));
  for (const template of templates) {
    const { resource, reader, path } = template;
    if (planned.has(template) || kept.has(resource)) continue;
    const { kind, apiVersion } = reader.map(path);
    const shown = `${scalarText(kind)} (${scalarText(apiVersion)})`;
    yield finding('unknown-job-kind', resource.place(path), { kind: shown });
  }
};

/** Not a problem, but information: each template's modes, and the defaults that were assumed for it. */
export const chosenModes: Check = function* ({ inventory, trials }) {
  for (const trial of trials) {
    const { template, plan } = trial;
    const place = template.resource.place(template.path);
    const modes = { istio: describeIstioMode(plan), collector: describeCollectorMode(plan) };
    yield finding('modes-chosen', place, modes);
    if (template.isShared) {
      for (const { resource, optionsPath } of template.owners) {
        yield finding('modes-chosen', resource.place([...optionsPath, 'configMap']), modes);
      }
    }
    const assumptions = listAssumptions(trial, inventory);
    if (assumptions.length === 0) continue;
    const found = finding('default-assumed', place, { assumptions: assumptions.join(' and ') });
    // Few templates need a user for the collector, and on OpenShift their authors have to act.
    yield assumesCollectorUser(trial) ? { ...found, isUnusual: true } : found;
  }
};

/** Annotations that choose a mode, but are on a pod template, where they have no effect. */
export const misplacedAnnotations: Check = function* ({ trials }) {
  for (const { pod, place } of listTrialPods(trials)) {
    if (Object.keys(pod.annotations).some(isUserAnnotation)) {
      yield finding('annotation-ignored', place(), { where: 'on a pod template' });
    }
  }
};

function listAssumptions(trial: PlannedTrial, inventory: Inventory): string[] {
  const { plan, config } = trial;
  const assumptions: string[] = [];
  const collector = plan.pods.find((pod) => pod.collector)?.collector;
  const database = findDatabaseManager(inventory, config);
  if (collector?.isImageAssumed) assumptions.push(`the collector image ${collector.image}`);
  if (collector && database.isAssumed) {
    assumptions.push(`the database manager at ${database.address}`);
  }
  if (assumesCollectorUser(trial)) {
    assumptions.push(`that the collector may run as the user ${NOBODY}, which OpenShift refuses`);
  }
  return assumptions;
}

function assumesCollectorUser({ plan, config }: PlannedTrial): boolean {
  const isUserConfigured = Boolean(config.collector.securityContext?.runAsUser);
  return !isUserConfigured && plan.pods.some(onlyCollectorRunsAsNobody);
}

function onlyCollectorRunsAsNobody({ collector, trainer }: PodPlan): boolean {
  const trainerUser = valueAt(trainer?.fields, 'securityContext', 'runAsUser');
  return collector?.securityContext.runAsUser === NOBODY && trainerUser !== NOBODY;
}

function describeIstioMode({ modes, pods }: TrialPlan): string {
  if (modes.istio === 'native') {
    const mayBeClassic = pods.filter(({ mesh }) => mesh.mayBeClassic);
    if (mayBeClassic.some(({ mesh }) => mesh.nativeSidecar === false)) {
      return 'a classic proxy, because a native one that is stopped would be restarted';
    }
    if (mayBeClassic.length > 0) {
      return "the mesh's default proxy, because a custom injection template may not fit a native one";
    }
  }
  const exemptCount = pods.filter(({ mesh }) => mesh.isExempt).length;
  if (exemptCount === 0) return modes.istio;
  return exemptCount === pods.length
    ? `${modes.istio}, but the template opts out (see istio.overrideOptOut) or uses the host network`
    : `${modes.istio}, except in pods that opt out or use the host network`;
}

function describeCollectorMode({ modes, obstacles }: TrialPlan): string {
  const reasons = obstacles.map((obstacle) => OBSTACLES[obstacle]).join(', and ');
  if (reasons) return `${modes.collector}, because ${reasons}`;
  if (modes.collector === 'policy') return "Katib's own, under the admission policy";
  if (modes.collector === 'none') return 'none, as the trial pushes its own metrics';
  return modes.collector;
}
