/** Checks of Katib's own configuration, where the input shows it. */
import { finding } from '../../findings/finding';
import { findKatibConfig, KATIB_CONFIG_KEY } from '../../inventory/config-maps';
import { decode } from '../../katib/go/decode';
import { hasCompleteKatibConfig } from '../../katib/katib-config';
import { embeddedValueOrError } from '../../text/embedded';
import { TextError } from '../../text/error';
import { scalarText, valueAt } from '../../text/json';
import { findUnwatchedKind } from '../../workloads/watched-kinds';
import type { Check } from '../check';

const CONFIG_PATH = ['data', KATIB_CONFIG_KEY];

export const unreadableKatibConfig: Check = function* ({ inventory }) {
  const resource = findKatibConfig(inventory)?.resource;
  if (!resource) return;
  const content = embeddedValueOrError(scalarText(valueAt(resource.source, ...CONFIG_PATH)));
  if (content instanceof TextError) {
    const place = resource.placeOfError(CONFIG_PATH, content);
    yield finding('katib-config-unreadable', place, { problem: content.message });
    return;
  }
  for (const { kind, path, problem } of decode(content, 'KatibConfig').losses) {
    if (kind === 'unreadable') {
      yield finding('katib-config-unreadable', resource.place([...CONFIG_PATH, ...path]), {
        problem,
      });
    }
  }
};

/** Kinds of job that Katib's controller does not watch, or lacks the rights to run. */
export const unwatchedJobKinds: Check = function* ({ inventory, recalled }) {
  for (const owner of inventory.editableAmong(inventory.experimentsAndTrials)) {
    const unwatched = findUnwatchedKind(owner, inventory);
    if (!unwatched) continue;
    const problem = unwatched.isUnlisted
      ? `will not notice when this job ends: katib-config does not list "${unwatched.entry}"`
      : `cannot run this job: its controller may not ${unwatched.missingRights.join(', or ')}`;
    const found = finding('kind-not-watched', owner.place(['spec']), { problem });
    // An excerpt of katib-config proves nothing, and a remembered Experiment may be running already.
    const isError = hasCompleteKatibConfig(inventory) && !recalled.has(owner);
    yield isError ? { ...found, severity: 'error' } : found;
  }
};
