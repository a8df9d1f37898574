import { finding } from '../../findings/finding';
import type { Resource } from '../../krm/resource';
import { matchesSelector } from '../../krm/selector';
import { groupBy } from '../../text/groups';
import type { Check } from '../check';

/**
 * Katib finds an Experiment's Trials by its name and labels, in all namespaces. So two Experiments of one
 * name can take each other's Trials. Each name is reported once.
 */
export const namesSharedAcrossNamespaces: Check = function* ({ inventory }) {
  const selectsTrialsOf = (experiment: Resource, other: Resource) =>
    matchesSelector({ matchLabels: inventory.labelsOf(experiment) }, inventory.labelsOf(other));
  const mixTrials = (first: Resource, second: Resource) =>
    first.namespace !== second.namespace &&
    (selectsTrialsOf(first, second) || selectsTrialsOf(second, first));

  const experiments = inventory
    .editableAmong(inventory.experiments)
    .filter(({ name, namespace }) => name && namespace);
  const experimentsByName = groupBy(experiments, (experiment) => inventory.nameOf(experiment));
  for (const [name, group] of experimentsByName) {
    for (const [index, experiment] of group.entries()) {
      const earlier = group.slice(0, index).find((other) => mixTrials(other, experiment));
      if (earlier?.namespace === undefined) continue;
      const place = experiment.place(['metadata', 'name']);
      yield finding('experiment-name-shared', place, { name, namespace: earlier.namespace });
      break;
    }
  }
};
