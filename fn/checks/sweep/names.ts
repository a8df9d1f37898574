import { finding } from '../../findings/finding';
import type { Resource } from '../../krm/resource';
import { stringAt } from '../../text/json';
import type { Check } from '../check';

/** Katib finds an Experiment's Trials by its name and labels, in all namespaces. */
export const sharedNames: Check = function* ({ inventory }) {
  const byName = new Map<string, Resource[]>();
  const reported = new Set<string>();
  for (const experiment of inventory.active(inventory.experiments)) {
    const name = stringAt(experiment.value, 'metadata', 'name');
    if (name === undefined || experiment.namespace === undefined || reported.has(name)) continue;
    const earlier = byName.get(name) ?? [];
    const other = earlier.find(
      (candidate) =>
        candidate.namespace !== experiment.namespace &&
        (selects(candidate, experiment) || selects(experiment, candidate)),
    );
    earlier.push(experiment);
    byName.set(name, earlier);
    if (!other) continue;
    reported.add(name);
    yield finding('experiment-name-shared', experiment.place(['metadata', 'name']), {
      name,
      namespace: other.namespace ?? '',
    });
  }
};

function selects({ labels: wanted }: Resource, { labels }: Resource): boolean {
  return Object.keys(wanted).every((key) => labels[key] === wanted[key]);
}
