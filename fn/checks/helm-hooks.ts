import { finding } from '../findings/finding';
import { sameDeepValue } from '../text/embedded';
import type { Check } from './check';

const HOOK = 'helm.sh/hook';

/** Helm 3 keeps hooks from a post-renderer, so only a check of `helm template` can tell of them. */
export const helmHooks: Check = function* ({ inventory }) {
  for (const resource of inventory.active(inventory.resources))
    if (
      resource.annotation(HOOK) !== undefined &&
      !sameDeepValue(inventory.current(resource), resource.stored)
    )
      yield finding('helm-hook', resource.place(['metadata', 'annotations', HOOK]), {});
};
