/**
 * One mistake can draw several findings. This file keeps the finding that names the cause, and
 * hides its effects. An effect that remains once the cause is fixed is shown by the next run.
 */
import { groupBy } from '../text/groups';
import type { Code } from './catalogue';
import type { Finding } from './finding';

const UNUSED_PARAMETER_CODES: Code[] = ['search-parameter-unused', 'trial-parameter-unused'];

/** For each code that can be a cause: whether it explains another finding about the same object. */
const EXPLAINS: Partial<Record<Code, (cause: Finding, other: Finding) => boolean>> = {
  'unknown-field': misspeltKeyExplains,
  'trial-parameter-undeclared': (_, other) => UNUSED_PARAMETER_CODES.includes(other.code),
  'invalid-trial-parameter': (_, other) => other.code === 'search-parameter-unused',
};

/** A misspelt key leaves a field missing from the map that has the key. */
function misspeltKeyExplains(cause: Finding, other: Finding): boolean {
  if (!cause.isMisspelling || other.code === 'unknown-field') return false;
  const { field = '' } = cause;
  const parent = field.slice(0, Math.max(0, field.lastIndexOf('.')));
  if (other.field?.startsWith(parent)) return true;
  // A misspelling of `trialParameters`, or in it, also affects `spec.parameters`, which is outside that map.
  const isAboutTrialParameters = field.includes('.trialP');
  return isAboutTrialParameters && UNUSED_PARAMETER_CODES.includes(other.code);
}

/**
 * Leaves out each warning and error that another finding explains. The cause of a hidden error
 * becomes an error, so that the render still stops.
 */
export function withoutExplainedFindings(findings: readonly Finding[]): Finding[] {
  const possibleCauses = findings.filter(({ code, object }) => object && code in EXPLAINS);
  const possibleCausesByObject = groupBy(possibleCauses, ({ object }) => object);
  const causesOf = (found: Finding): Finding[] => {
    if (found.severity === 'info') return [];
    const candidates = possibleCausesByObject.get(found.object) ?? [];
    return candidates.filter((cause) => EXPLAINS[cause.code]?.(cause, found));
  };
  const errors = findings.filter(({ severity }) => severity === 'error');
  const causesOfErrors = new Set(errors.flatMap(causesOf));
  return findings
    .filter((found) => causesOf(found).length === 0)
    .map((found) => (causesOfErrors.has(found) ? { ...found, severity: 'error' } : found));
}
