/** OpenShift gives each namespace a range of user IDs, and refuses a pod that runs as any other user. */
import { mapAt } from '../text/json';
import type { Inventory } from './inventory';

export interface OpenShift {
  /** The first user ID of the namespace's range. The cluster assigns the range, so the input often lacks it. */
  firstUser: number | undefined;
}

/** What the input shows of OpenShift in a namespace. Undefined if nothing in the input is from OpenShift. */
export function detectOpenShift(inventory: Inventory, namespace = ''): OpenShift | undefined {
  const [resource] = inventory.named('', 'Namespace', namespace);
  const annotationKeys = Object.keys(mapAt(resource?.source, 'metadata', 'annotations'));
  const hasOpenShiftAnnotation = annotationKeys.some((key) => key.startsWith('openshift.io/'));
  if (!hasOpenShiftAnnotation && !hasOpenShiftObject(inventory)) return undefined;

  const rangeStart = /^\d+/.exec(resource?.annotation('openshift.io/sa.scc.uid-range') ?? '');
  return { firstUser: rangeStart ? Number(rangeStart[0]) : undefined };
}

function hasOpenShiftObject(inventory: Inventory): boolean {
  return inventory.cached(hasOpenShiftObject, () =>
    inventory.resources.some(({ group }) => group.endsWith('.openshift.io')),
  );
}
