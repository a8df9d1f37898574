import { finding } from '../../findings/finding';
import { type JsonMap, stringAt } from '../../text/json';
import type { Check } from '../check';

/** Katib finds an Experiment's Trials by its name and labels, in all namespaces. */
export const sharedNames: Check = function* ({ inventory }) {
  const byName = new Map<string, Namesake[]>();
  const reported = new Set<string>();
  for (const experiment of inventory.active(inventory.experiments)) {
    const name = stringAt(inventory.current(experiment), 'metadata', 'name');
    if (name === undefined || experiment.namespace === undefined || reported.has(name)) continue;
    const earlier = byName.get(name) ?? [];
    const [namespace, labels] = [experiment.namespace, inventory.labelsOf(experiment)];
    const own = { namespace, labels, keys: Object.keys(labels) };
    const other = earlier.find(
      (candidate) =>
        candidate.namespace !== namespace && (selects(candidate, own) || selects(own, candidate)),
    );
    earlier.push(own);
    byName.set(name, earlier);
    if (!other) continue;
    reported.add(name);
    yield finding('experiment-name-shared', experiment.place(['metadata', 'name']), {
      name,
      namespace: other.namespace,
    });
  }
};

interface Namesake {
  namespace: string;
  labels: JsonMap;
  keys: string[];
}

function selects({ labels: wanted, keys }: Namesake, { labels }: Namesake): boolean {
  return keys.every((key) => labels[key] === wanted[key]);
}
