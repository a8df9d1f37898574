/** Katib checks a collector more strictly once it is in the trial template than where it was written. */
import { placeholder } from '../../katib/parameters';
import type { TrialOwner } from '../../katib/trial-owner';
import { asText, at, listAt } from '../../text/json';

/** Whether the collector's settings hold text that would become an undeclared trial parameter. */
export function hasStrayPlaceholder(owner: TrialOwner): boolean {
  const { resource, isTrial, collectorSpec, objective } = owner;
  const declared = listAt(resource.source, 'spec', 'trialTemplate', 'trialParameters').map(
    (parameter) => placeholder(asText(at(parameter, 'name'))),
  );
  const used =
    JSON.stringify([collectorSpec, objective]).match(/\$\{trialParameters\.[^}]*\}?/g) ?? [];
  return !isTrial && used.some((text) => !declared.includes(text));
}
