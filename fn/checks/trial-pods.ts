/** Rules about one pod of a trial. */
import type { Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Dataplane } from '../istio/namespaces';
import type { PlannedTrial } from '../plan';
import { type Check, findingsOf, inUse } from './check';
import { dataplaneIn } from './kinds/proxies';

/** The pods of some trials, each with its trial and a way to name a place in its template. */
export function podsIn(trials: readonly PlannedTrial[]) {
  return trials.flatMap((trial) =>
    trial.plan.pods.map((planned) => {
      const place = (path = planned.pod.path) => trial.template.resource.place(path);
      return { trial, owners: trial.template.owners, place, ...planned };
    }),
  );
}

export type PlacedPod = ReturnType<typeof podsIn>[number];

/** A pod in one of the namespaces that use its template. */
export interface TrialPod extends PlacedPod {
  namespace: string | undefined;
  dataplane: Dataplane | undefined;
  inventory: Inventory;
}

export type PodRule = (pod: TrialPod) => Iterable<Finding>;

export const ofEachPod = (rules: readonly PodRule[]): Check =>
  function* ({ inventory, trials }) {
    for (const placed of podsIn(inUse(trials)).filter(({ pod }) => pod.count > 0)) {
      const namespaces = new Set(placed.owners.map(({ resource }) => resource.namespace));
      const findings = [...namespaces].flatMap((namespace) => {
        const dataplane = dataplaneIn(placed, namespace, inventory);
        return findingsOf(rules, { namespace, dataplane, inventory, ...placed });
      });
      // What holds in several namespaces is said once.
      yield* new Map(findings.map((found) => [found.severity + found.message, found])).values();
    }
  };
