import { finding } from '../../findings/finding';
import type { Resource } from '../../krm/resource';
import { selects } from '../../krm/selector';
import { groupBy } from '../../text/groups';
import type { Check } from '../check';

/** Katib finds an Experiment's Trials by its name and labels, in all namespaces. */
export const sharedNames: Check = function* ({ inventory }) {
  const finds = (one: Resource, other: Resource) =>
    selects({ matchLabels: inventory.labelsOf(one) }, inventory.labelsOf(other));
  const placed = inventory.active(inventory.experiments).filter((one) => one.name && one.namespace);
  for (const [name, namesakes] of groupBy(placed, (one) => inventory.nameOf(one))) {
    for (const [index, own] of namesakes.entries()) {
      const mixes = (one: Resource) =>
        one.namespace !== own.namespace && (finds(one, own) || finds(own, one));
      const namespace = namesakes.slice(0, index).find(mixes)?.namespace;
      if (namespace === undefined) continue;
      yield finding('experiment-name-shared', own.place(['metadata', 'name']), { name, namespace });
      break;
    }
  }
};
