import { finding } from '../findings/finding';
import { sameExpandedValue } from '../text/embedded';
import type { Check } from './check';

const HOOK_ANNOTATION = 'helm.sh/hook';

/**
 * Helm hooks that hydration changes. Helm 3 does not pass hooks to a post-renderer, so they would be
 * installed without the change. Only a check of the output of `helm template` gets to see them.
 */
export const hydratedHelmHooks: Check = function* ({ inventory }) {
  for (const resource of inventory.editableAmong(inventory.resources)) {
    if (resource.annotation(HOOK_ANNOTATION) === undefined) continue;
    const isChanged = !sameExpandedValue(inventory.current(resource), resource.stored);
    if (isChanged) {
      yield finding('helm-hook', resource.place(['metadata', 'annotations', HOOK_ANNOTATION]), {});
    }
  }
};
