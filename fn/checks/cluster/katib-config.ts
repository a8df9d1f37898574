/** Checks of Katib's own configuration, where the input shows it. */
import { finding } from '../../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../../inventory/config-maps';
import { decode } from '../../katib/go/decode';
import { showsWholeConfig } from '../../katib/katib-config';
import { embeddedOrError } from '../../text/embedded';
import { TextError } from '../../text/error';
import { asText, at } from '../../text/json';
import { unwatchedKind } from '../../workloads/watched-kinds';
import type { Check } from '../check';

const CONFIG_PATH = ['data', KATIB_CONFIG_KEY];

export const unreadableKatibConfig: Check = function* ({ inventory }) {
  const resource = katibConfigIn(inventory)?.resource;
  if (!resource) return;
  const content = embeddedOrError(asText(at(resource.source, ...CONFIG_PATH)));
  if (content instanceof TextError) {
    const place = resource.placeOfError(CONFIG_PATH, content);
    yield finding('katib-config-unreadable', place, { problem: content.message });
    return;
  }
  for (const { kind, path, problem } of decode(content, 'KatibConfig').losses) {
    if (kind === 'unreadable')
      yield finding('katib-config-unreadable', resource.place([...CONFIG_PATH, ...path]), {
        problem,
      });
  }
};

/** Kinds of job that Katib's controller does not watch, or lacks the rights to run. */
export const unwatchedJobKinds: Check = function* ({ inventory, recalled }) {
  for (const owner of inventory.active(inventory.sweeps)) {
    const unwatched = unwatchedKind(owner, inventory);
    if (!unwatched) continue;
    const problem = unwatched.isUnlisted
      ? `will not notice when this job ends: katib-config does not list "${unwatched.entry}"`
      : `cannot run this job: its controller may not ${unwatched.lacks.join(', or ')}`;
    const found = finding('kind-not-watched', owner.place(['spec']), { problem });
    // An excerpt of katib-config proves nothing, and a remembered Experiment may be running already.
    const isError = showsWholeConfig(inventory) && !recalled.has(owner);
    yield isError ? { ...found, severity: 'error' } : found;
  }
};
