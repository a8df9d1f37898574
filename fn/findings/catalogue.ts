import { ADMISSION_ENTRIES } from './entries/admission';
import { CHOICE_ENTRIES } from './entries/choices';
import { CLUSTER_ENTRIES } from './entries/cluster';
import { COMMAND_ENTRIES } from './entries/commands';
import { DELIVERY_ENTRIES } from './entries/delivery';
import { INPUT_ENTRIES } from './entries/input';
import { KIND_ENTRIES } from './entries/kinds';
import { MEMORY_ENTRIES } from './entries/memory';
import { POD_ENTRIES } from './entries/pods';
import { POLICY_ENTRIES } from './entries/policy';
import { REPORT_ENTRIES } from './entries/reports';
import { RUNNABLE_ENTRIES } from './entries/runnable';
import { SWEEP_ENTRIES } from './entries/sweep';
import { UNDO_ENTRIES } from './entries/undo';
import { type CatalogueEntry, SEVERITIES, type Severity } from './entry';

/** Every finding, by code. Pipelines match on the codes, so a released one is never renamed. */
export const CATALOGUE = {
  ...ADMISSION_ENTRIES,
  ...SWEEP_ENTRIES,
  ...RUNNABLE_ENTRIES,
  ...POD_ENTRIES,
  ...COMMAND_ENTRIES,
  ...KIND_ENTRIES,
  ...REPORT_ENTRIES,
  ...CLUSTER_ENTRIES,
  ...POLICY_ENTRIES,
  ...CHOICE_ENTRIES,
  ...DELIVERY_ENTRIES,
  ...MEMORY_ENTRIES,
  ...UNDO_ENTRIES,
  ...INPUT_ENTRIES,
};

export type Code = keyof typeof CATALOGUE;

export const CODES = Object.keys(CATALOGUE) as Code[];

export function isCode(text: string): text is Code {
  return Object.hasOwn(CATALOGUE, text);
}

/** A code's entry, typed so that its optional fields can be read. */
export function catalogueEntry(code: Code): CatalogueEntry {
  return CATALOGUE[code];
}

/** Every severity that a finding of this code can have, the usual one first. */
export function severitiesOf(code: Code): Severity[] {
  const { severity, otherSeverities = {} } = catalogueEntry(code);
  return [severity, ...SEVERITIES.filter((other) => other in otherSeverities)];
}

/** Errors cannot be suppressed, so it is a mistake to suppress a code that is never anything else. */
export function isAlwaysError(code: Code): boolean {
  return severitiesOf(code).every((severity) => severity === 'error');
}

/** One sentence for each of a code's other severities, which says when a finding has it. */
export function describeOtherSeverities(code: Code): string[] {
  const { otherSeverities = {} } = catalogueEntry(code);
  const names = { error: 'an error', warning: 'a warning', info: 'info' };
  return SEVERITIES.flatMap((severity) => {
    const condition = otherSeverities[severity];
    return condition === undefined ? [] : [`It is ${names[severity]} when ${condition}.`];
  });
}
