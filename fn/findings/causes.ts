/** One cause gives one finding. What follows from it shows, if it is still there, once that is mended. */
import { groupBy } from '../text/groups';
import type { Code } from './catalogue';
import type { Finding } from './finding';
import { hasHint } from './suggestion';

const OF_PARAMETERS: Code[] = ['search-parameter-unused', 'trial-parameter-unused'];

/** For a finding, which others of the same object it explains. */
const EXPLAINS: Partial<Record<Code, (cause: Finding, other: Finding) => boolean>> = {
  // A misspelt key leaves a field missing in the map that has it.
  'unknown-field': ({ message, field = '' }, other) => {
    const parent = field.slice(0, Math.max(0, field.lastIndexOf('.')));
    const isNear =
      other.field?.startsWith(parent) === true ||
      (field.includes('.trialP') && OF_PARAMETERS.includes(other.code));
    return hasHint(message) && other.code !== 'unknown-field' && isNear;
  },
  'trial-parameter-undeclared': (_, { code }) => OF_PARAMETERS.includes(code),
  'invalid-trial-parameter': (_, { code }) => code === 'search-parameter-unused',
};

/** A cause of an error becomes one, so that the render still stops. */
export function withoutEffects(findings: readonly Finding[]): Finding[] {
  const telling = findings.filter(({ code, object }) => object && code in EXPLAINS);
  const causes = groupBy(telling, ({ object }) => object);
  const causesOf = (found: Finding) =>
    found.severity === 'info'
      ? []
      : (causes.get(found.object) ?? []).filter((cause) => EXPLAINS[cause.code]?.(cause, found));
  const grave = new Set(findings.filter(({ severity }) => severity === 'error').flatMap(causesOf));
  return findings
    .filter((found) => causesOf(found).length === 0)
    .map((found) => (grave.has(found) ? { ...found, severity: 'error' } : found));
}
