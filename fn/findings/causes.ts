/** One cause gives one finding. What follows from it shows, if it is still there, once that is mended. */
import type { Code } from './catalogue';
import type { Finding } from './finding';

const OF_PARAMETERS: Code[] = ['search-parameter-unused', 'trial-parameter-unused'];

/** For a finding, which others of the same object it explains. */
const EXPLAINS: Partial<Record<Code, (cause: Finding, other: Finding) => boolean>> = {
  // A misspelt key leaves a field missing in the map that has it.
  'unknown-field': ({ message, field = '' }, other) => {
    const parent = field.slice(0, Math.max(0, field.lastIndexOf('.')));
    const isNear =
      other.field?.startsWith(parent) === true ||
      (field.includes('.trialP') && OF_PARAMETERS.includes(other.code));
    return message.includes('did you mean') && other.code !== 'unknown-field' && isNear;
  },
  'trial-parameter-undeclared': (_, { code }) => OF_PARAMETERS.includes(code),
  'invalid-trial-parameter': (_, { code }) => code === 'search-parameter-unused',
};

/** Only warnings go: an error stops the render whatever its cause. */
export function withoutEffects(findings: readonly Finding[]): Finding[] {
  const causes = new Map<unknown, Finding[]>();
  for (const found of findings.filter(({ code, object }) => object && code in EXPLAINS))
    causes.set(found.object, [...(causes.get(found.object) ?? []), found]);
  return findings.filter(
    (found) =>
      found.severity !== 'warning' ||
      !causes.get(found.object)?.some((cause) => EXPLAINS[cause.code]?.(cause, found)),
  );
}
