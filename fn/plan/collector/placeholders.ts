import { placeholder } from '../../katib/parameters';
import type { TrialOwner } from '../../katib/trial-owner';
import { listAt, scalarText, valueAt } from '../../text/json';
import { someString } from '../../text/strings';

/** A placeholder for a trial parameter, even if its closing brace is missing. */
const PLACEHOLDER_TEXT = /\$\{trialParameters\.[^}]*\}?/g;

/**
 * Whether the collector's settings or the objective contain a placeholder that no trial parameter
 * declares. Katib accepts such text where the user wrote it. But a sidecar collector's flags would
 * copy the text into the trial template, and there Katib refuses it.
 */
export function hasUndeclaredPlaceholder(owner: TrialOwner): boolean {
  const { resource, isTrial, collectorSpec, objective } = owner;
  if (isTrial) return false;
  const parameters = listAt(resource.source, 'spec', 'trialTemplate', 'trialParameters');
  const declared = parameters.map((parameter) =>
    placeholder(scalarText(valueAt(parameter, 'name'))),
  );
  const hasUndeclared = (text: string) => {
    const used = text.match(PLACEHOLDER_TEXT) ?? [];
    return used.some((found) => !declared.includes(found));
  };
  return someString(collectorSpec, hasUndeclared) || someString(objective, hasUndeclared);
}
