/**
 * Runs the checks on what will be delivered. A kept Experiment is checked by the pod that it already
 * has, and not by the pod that a new hydration would give it. A remembered Experiment may be running,
 * so a problem with its trials is a warning: an error would hold back everything else in the render.
 * A warning still fails `check`.
 */
import { catalogueEntry } from '../findings/catalogue';
import { ADMISSION_ENTRIES } from '../findings/entries/admission';
import { MEMORY_ENTRIES } from '../findings/entries/memory';
import { type Finding, formatObject, hasErrors } from '../findings/finding';
import type { Resource } from '../krm/resource';
import type { Run } from '../plan';
import { readKeptTrials } from '../plan/kept/trials';
import { type Check, runAll } from './check';

/** Codes about applying an Experiment or remembering it, and not about its trials. Their severity stays. */
const CODES_ABOUT_DELIVERY = new Set([
  ...Object.keys(ADMISSION_ENTRIES),
  ...Object.keys(MEMORY_ENTRIES),
]);

const KEPT_REMEDY =
  'The Experiment may be running, so katib-hydrate changes its spec only once you give it a new name, or delete the live one and list it in rehydrate.';

export function runChecksAsDelivered(checks: readonly Check[], run: Run): Finding[] {
  const recalled = objectKeys(run.recalled.keys());
  const kept = objectKeys(run.kept.keys());
  const findings = runAll(checks, { ...run, trials: [...run.trials, ...readKeptTrials(run)] });

  // A kept pod can cause an error at another object, such as an Istio that is too old for the pod.
  // A second pass without the kept pods shows which findings those are.
  const needsSecondPass = kept.size > 0 && hasErrors(findings);
  const findingsWithoutKeptPods = needsSecondPass ? runAll(checks, run) : findings;
  const keysWithoutKeptPods = new Set(findingsWithoutKeptPods.map(findingKey));

  return findings.map((found) => {
    const { code, severity, object, remedy } = found;
    if (!object || severity === 'info' || CODES_ABOUT_DELIVERY.has(code)) return found;
    if (catalogueEntry(code).canBeFixedWhileLive) return found;
    // An error is lowered for any remembered Experiment. A warning changes only for a kept one.
    const affected = severity === 'error' ? recalled : kept;
    const isAtAffectedExperiment = affected.has(formatObject(object));
    const isCausedByKeptPod = !keysWithoutKeptPods.has(findingKey(found));
    if (!isAtAffectedExperiment && !isCausedByKeptPod) return found;
    return {
      ...found,
      severity: 'warning',
      remedy: `${remedy} ${KEPT_REMEDY}`,
      isRemembered: true,
    };
  });
}

function objectKeys(resources: Iterable<Resource>): Set<string> {
  return new Set(Array.from(resources, ({ reference }) => formatObject(reference)));
}

function findingKey({ code, object, message }: Finding): string {
  return `${code} ${object ? formatObject(object) : ''} ${message}`;
}
