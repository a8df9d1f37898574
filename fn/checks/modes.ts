/** What was chosen for each template, and what could not be used. */
import { isChoice } from '../config/annotations';
import { finding } from '../findings/finding';
import { OBSTACLES } from '../findings/reasons';
import { webhookSetup } from '../katib/collector-setup';
import { databaseOf } from '../katib/database';
import { NOBODY } from '../plan/collector/security-context';
import type { PodPlan, TrialPlan } from '../plan/plan';
import { asText, at, type JsonMap, stringAt } from '../text/json';
import { containerNamed } from '../workloads/pod';
import { findTemplates } from '../workloads/templates';
import { type Check, inUse } from './check';
import { podsIn } from './trial-pods';

export const unplannedTemplates: Check = function* ({ inventory, trials, kept }) {
  const { templates, findings } = findTemplates(inventory);
  yield* findings;
  const planned = new Set(trials.map(({ template }) => template));
  for (const { resource, reader, path } of templates.filter((found) => !planned.has(found))) {
    if (kept.has(resource)) continue;
    const { kind, apiVersion } = reader.map(path);
    const shown = `${asText(kind)} (${asText(apiVersion)})`;
    yield finding('unknown-job-kind', resource.place(path), { kind: shown });
  }
};

export const chosenModes: Check = function* ({ inventory, trials }) {
  for (const { template, plan, config } of trials) {
    const place = template.resource.place(template.path);
    const modes = { istio: istioText(plan), collector: collectorText(plan) };
    yield finding('modes-chosen', place, modes);
    if (template.isShared) {
      for (const { resource, optionsPath } of template.owners)
        yield finding('modes-chosen', resource.place([...optionsPath, 'configMap']), modes);
    }
    const stock = plan.pods.map(({ collector }) => collector).find(Boolean);
    const { address, isAssumed } = databaseOf(inventory, config);
    const assumptions = [
      stock?.isImageAssumed && `the collector image ${stock.image}`,
      stock && isAssumed && `the database manager at ${address}`,
      plan.pods.some(isUserAssumed) &&
        !config.collector.securityContext?.runAsUser &&
        `that the collector may run as the user ${NOBODY}, which OpenShift refuses`,
    ].filter(Boolean);
    if (assumptions.length > 0)
      yield finding('default-assumed', place, { assumptions: assumptions.join(' and ') });
  }
};

function isUserAssumed({ collector, trainer }: PodPlan): boolean {
  const own = at(trainer?.fields, 'securityContext', 'runAsUser');
  return collector?.securityContext.runAsUser === NOBODY && own !== NOBODY;
}

function istioText({ modes, pods }: TrialPlan): string {
  const exempt = pods.filter(({ mesh }) => mesh.isExempt).length;
  const departures = modes.istio === 'native' ? pods.filter(({ mesh }) => mesh.mayBeClassic) : [];
  if (departures.some(({ mesh }) => mesh.nativeSidecar === false))
    return 'a classic proxy, because a native one that is quit would be restarted';
  if (departures.length > 0)
    return "the mesh's default proxy, because a custom injection template may not fit a native one";
  if (exempt === 0) return modes.istio;
  return exempt === pods.length
    ? `${modes.istio}, but the template opts out (see istio.overrideOptOut) or uses the host network`
    : `${modes.istio}, except in pods that opt out or use the host network`;
}

function collectorText({ modes, obstacles }: TrialPlan): string {
  const reasons = obstacles.map((obstacle) => OBSTACLES[obstacle]).join(', and ');
  if (reasons) return `${modes.collector}, because ${reasons}`;
  if (modes.collector === 'policy') return "Katib's own, under the admission policy";
  return modes.collector.replace('none', 'none, as the trial pushes its own metrics');
}

export const misplacedAnnotations: Check = function* ({ trials }) {
  for (const { pod, place } of podsIn(trials))
    if (Object.keys(pod.annotations).some(isChoice))
      yield finding('annotation-ignored', place(), { where: 'on a pod template' });
};

export const idleSidecarSettings: Check = function* ({ trials, config: common }) {
  for (const { pod, trainer, sidecars, trial, place } of podsIn(trials)) {
    const { promote, add } = trial.config.sidecars;
    const reason = trainer ? 'it trains' : 'it may be the one that trains';
    for (const name of promote)
      if (containerNamed(pod, name) && !sidecars.names.includes(name))
        yield finding('sidecar-not-promoted', place(trainer?.path), { name, reason });
    const problem = `a ${trial.kind.kind} has no pod template`;
    if (!pod.spec && add.length > 0 && pod === trial.plan.pods[0]?.pod)
      yield finding('setting-has-no-target', place(trainer?.path), {
        setting: 'sidecars.add',
        problem,
      });
  }
  const pods = trials.flatMap(({ plan }) => plan.pods);
  for (const name of common.sidecars.promote) {
    if (pods.length === 0 || pods.some(({ pod }) => containerNamed(pod, name))) continue;
    const problem = `no trial has a container named ${name}`;
    yield finding('setting-has-no-target', {}, { setting: 'sidecars.promote', problem });
  }
};

/** Katib's webhook takes a collector's image from katib-config alone. */
export const idleCollectorSettings: Check = function* ({ inventory, trials }) {
  for (const { template, plan, config } of inUse(trials)) {
    if (plan.modes.collector !== 'webhook' && plan.modes.collector !== 'policy') continue;
    for (const { resource, collectorKind } of template.owners) {
      const image = stringAt(config.collector.images as JsonMap, collectorKind);
      if (image === undefined) continue;
      const added = webhookSetup(collectorKind, inventory);
      if (added.image === image) continue;
      const problem = `Katib's webhook adds this collector, with ${added.isImageAssumed ? 'the image in katib-config' : added.image}`;
      const details = { setting: 'collector.images', problem };
      const found = finding('setting-has-no-target', resource.place(['spec']), details);
      yield added.isImageAssumed ? { ...found, severity: 'info' } : found;
    }
  }
};
