import type { Locator } from '../findings/finding';
import type { JsonMap } from '../text/json';
import { createdAt, isFromCluster, isMadeFrom, type RememberedExperiment } from './origin';

/** What a memory knows about one Experiment. */
export interface MemoryEntry extends Locator {
  name: string;
  namespace: string | undefined;
  /**
   * Where the entry comes from. Only an entry from a cluster proves that the Experiment is live,
   * since what is in a lock or a render may never have been applied.
   */
  evidence: 'cluster' | 'lock' | 'render';
  /** The Experiment's `creationTimestamp`, if that is known. */
  created: string | undefined;
  /** The whole Experiment. An entry of a lock has it only if release 0.3 wrote the entry. */
  wholeExperiment: RememberedExperiment | undefined;
  /** Whether the Experiment was made from this source. */
  isMadeFrom: (source: JsonMap) => boolean;
  /** The Experiment as it was delivered. A lock needs the Experiment's source to rebuild that. */
  delivered: (source: JsonMap) => RememberedExperiment;
}

/** The entry for an Experiment that is given whole, as in a render or the output of `kubectl get`. */
export function entryOf(experiment: RememberedExperiment): MemoryEntry {
  return {
    name: experiment.name,
    namespace: experiment.namespace,
    evidence: isFromCluster(experiment) ? 'cluster' : 'render',
    created: createdAt(experiment.stored),
    wholeExperiment: experiment,
    isMadeFrom: (source) => isMadeFrom(experiment, source),
    delivered: () => experiment,
    place: (path) => experiment.place(path),
  };
}
