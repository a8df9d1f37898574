/** Law 10: the checks judge a remembered Experiment by the pod that it has, and do not stop its delivery. */
import { ADMISSION_ENTRIES } from '../findings/entries/admission';
import { MEMORY_ENTRIES } from '../findings/entries/memory';
import { type Finding, hasErrors, showObject } from '../findings/finding';
import type { Run } from '../plan';
import { keptTrials } from '../plan/kept/trials';
import { type Check, findingsOf } from './check';

/** These are about applying an Experiment or about its memory, and not about how its trials fare. */
const ABOUT_DELIVERY = new Set([
  ...Object.keys(ADMISSION_ENTRIES),
  ...Object.keys(MEMORY_ENTRIES),
  'namespace-unlabelled',
]);

const KEPT_REMEDY =
  'The Experiment is remembered, so its own spec changes only once you give it a new name, or delete the live one and list it in rehydrate.';

export function findingsAsDelivered(checks: readonly Check[], run: Run): Finding[] {
  const keysOf = (experiments: Run['recalled']) =>
    new Set(Array.from(experiments.keys(), ({ reference }) => showObject(reference)));
  const recalled = keysOf(run.recalled);
  const kept = keysOf(run.kept);
  const findings = findingsOf(checks, { ...run, trials: [...run.trials, ...keptTrials(run)] });
  // What only a kept pod needs, such as a newer Istio, is said at another object.
  const mayBeForKept = kept.size > 0 && hasErrors(findings);
  const withoutKept = new Set((mayBeForKept ? findingsOf(checks, run) : findings).map(keyOf));

  return findings.map((found) => {
    const { code, severity, object, remedy } = found;
    if (!object || severity === 'info' || ABOUT_DELIVERY.has(code)) return found;
    // The sweep may be running, and an error would hold back all else in the render. A warning still fails `check`.
    const spared = severity === 'error' ? recalled : kept;
    if (!spared.has(showObject(object)) && withoutKept.has(keyOf(found))) return found;
    return {
      ...found,
      severity: 'warning',
      remedy: `${remedy} ${KEPT_REMEDY}`,
      isRemembered: true,
    };
  });
}

function keyOf({ code, object, message }: Finding): string {
  return `${code} ${object ? showObject(object) : ''} ${message}`;
}
