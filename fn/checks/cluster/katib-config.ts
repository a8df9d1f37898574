/** Katib's ConfigMap, where the input has it. */
import { finding } from '../../findings/finding';
import { KATIB_CONFIG_KEY, katibConfigIn } from '../../inventory/config-maps';
import { decode } from '../../katib/go/decode';
import { showsWholeConfig } from '../../katib/katib-config';
import { embeddedOrError } from '../../text/embedded';
import { TextError } from '../../text/error';
import { asText, at } from '../../text/json';
import { unwatchedKind } from '../../workloads/watched-kinds';
import type { Check } from '../check';

const ENTRY = ['data', KATIB_CONFIG_KEY];

export const unreadableKatibConfig: Check = function* ({ inventory }) {
  const resource = katibConfigIn(inventory)?.resource;
  if (!resource) return;
  const content = embeddedOrError(asText(at(resource.source, ...ENTRY)));
  if (content instanceof TextError) {
    const place = resource.placeOfError(ENTRY, content);
    yield finding('katib-config-unreadable', place, { problem: content.message });
    return;
  }
  for (const { kind, path, problem } of decode(content, 'KatibConfig').losses)
    if (kind === 'unreadable')
      yield finding('katib-config-unreadable', resource.place([...ENTRY, ...path]), { problem });
};

export const unwatchedKinds: Check = function* ({ inventory, recalled }) {
  for (const owner of inventory.active(inventory.sweeps)) {
    const lacking = unwatchedKind(owner, inventory);
    if (!lacking) continue;
    const problem = lacking.isUnlisted
      ? `will not notice when this job ends: katib-config does not list "${lacking.entry}"`
      : `cannot run this job: its controller may not ${lacking.lacks.join(', or ')}`;
    const found = finding('kind-not-watched', owner.place(['spec']), { problem });
    yield showsWholeConfig(inventory) && !recalled.has(owner)
      ? { ...found, severity: 'error' }
      : found;
  }
};
