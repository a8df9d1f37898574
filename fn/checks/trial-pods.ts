/** Helpers for the checks that look at one pod of a trial at a time. */
import type { Finding, Place } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import type { Dataplane } from '../istio/namespaces';
import type { PlannedTrial } from '../plan';
import type { PodPlan } from '../plan/plan';
import type { Path } from '../text/json';
import { type Check, runAll, trialsInUse } from './check';
import { findDataplane } from './dataplane';

/** The plan of a pod, with the trial that the pod belongs to. */
export interface TrialPod extends PodPlan {
  trial: PlannedTrial;
  /** The Experiments and Trials that use the pod's template. */
  owners: PlannedTrial['template']['owners'];
  /** The place for a finding, at a path in the object that holds the template. The default is the pod itself. */
  place: (path?: Path) => Place;
}

/** A pod in one of the namespaces that use its template. A template in a ConfigMap can have several. */
export interface PodInNamespace extends TrialPod {
  namespace: string | undefined;
  /** Undefined where that depends on a Namespace that the input does not show. */
  dataplane: Dataplane | undefined;
  inventory: Inventory;
}

export type PodRule = (pod: PodInNamespace) => Iterable<Finding>;

export function listTrialPods(trials: readonly PlannedTrial[]): TrialPod[] {
  return trials.flatMap((trial) =>
    trial.plan.pods.map((podPlan) => {
      const place = (path = podPlan.pod.path) => trial.template.resource.place(path);
      return { trial, owners: trial.template.owners, place, ...podPlan };
    }),
  );
}

/** Builds a check that applies `rules` to each pod that will run, in each namespace that it will run in. */
export function checkEachPod(rules: readonly PodRule[]): Check {
  return function* ({ inventory, trials }) {
    for (const trialPod of listTrialPods(trialsInUse(trials))) {
      const hasReplicas = trialPod.pod.count > 0;
      if (!hasReplicas) continue;
      const namespaces = new Set(trialPod.owners.map(({ resource }) => resource.namespace));
      const findings = [...namespaces].flatMap((namespace) => {
        const dataplane = findDataplane(trialPod, namespace, inventory);
        return runAll(rules, { namespace, dataplane, inventory, ...trialPod });
      });
      yield* withoutRepeats(findings);
    }
  };
}

/** A finding that holds in several namespaces is reported once. */
function withoutRepeats(findings: readonly Finding[]): Iterable<Finding> {
  return new Map(findings.map((found) => [found.severity + found.message, found])).values();
}
