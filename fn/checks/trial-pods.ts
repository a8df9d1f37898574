/** Rules about one pod of a trial, in one of the namespaces that use its template. */
import type { Finding, Place } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Dataplane } from '../istio/namespaces';
import type { PlannedTrial } from '../plan';
import type { PodPlan } from '../plan/plan';
import { type Check, findingsOf, inUse } from './check';
import { dataplaneIn } from './kinds/proxies';

export interface TrialPod extends PodPlan {
  trial: PlannedTrial;
  namespace: string | undefined;
  dataplane: Dataplane | undefined;
  place: () => Place;
  inventory: Inventory;
}

export type PodRule = (pod: TrialPod) => Iterable<Finding>;

export const ofEachPod = (rules: readonly PodRule[]): Check =>
  function* ({ inventory, trials }) {
    for (const trial of inUse(trials)) {
      const { template, plan } = trial;
      const namespaces = new Set(template.owners.map(({ resource }) => resource.namespace));
      for (const planned of plan.pods.filter(({ pod }) => pod.count > 0)) {
        const place = () => template.resource.place(planned.pod.path);
        const findings = [...namespaces].flatMap((namespace) => {
          const dataplane = dataplaneIn(planned, namespace, inventory);
          return findingsOf(rules, { trial, namespace, dataplane, place, inventory, ...planned });
        });
        // What holds in several namespaces is said once.
        yield* new Map(findings.map((found) => [found.severity + found.message, found])).values();
      }
    }
  };
