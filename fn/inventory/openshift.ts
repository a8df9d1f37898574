/** OpenShift gives each namespace a range of users, and refuses a pod that names another. */
import { mapAt } from '../text/json';
import type { Inventory } from './inventory';

export interface OpenShift {
  /** The cluster writes the range, so the input often lacks it. */
  firstUser: number | undefined;
}

/** Undefined unless the input shows OpenShift. */
export function openShiftIn(inventory: Inventory, namespace = ''): OpenShift | undefined {
  const [own] = inventory.named('', 'Namespace', namespace);
  const range = /^\d+/.exec(own?.annotation('openshift.io/sa.scc.uid-range') ?? '');
  const keys = Object.keys(mapAt(own?.source, 'metadata', 'annotations'));
  const isShown =
    keys.some((key) => key.startsWith('openshift.io/')) ||
    inventory.once(openShiftIn, () =>
      inventory.resources.some(({ group }) => group.endsWith('.openshift.io')),
    );
  return isShown ? { firstUser: range ? Number(range[0]) : undefined } : undefined;
}
