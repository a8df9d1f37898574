import type { Locator } from '../findings/finding';
import type { JsonMap } from '../text/json';
import { createdAt, isFromCluster, isMadeFrom, type Remembered } from './origin';

/** What a memory holds of one Experiment. */
export interface Entry extends Locator {
  name: string;
  namespace: string | undefined;
  /** Only the cluster shows that an Experiment is live. A lock or a render may never have been applied. */
  evidence: 'cluster' | 'lock' | 'render';
  created: string | undefined;
  /** The Experiment itself. Of a lock's entries, only those that release 0.3 wrote have it. */
  whole: Remembered | undefined;
  isMadeFrom: (source: JsonMap) => boolean;
  /** The Experiment as it was delivered, given the source that it was made from. */
  delivered: (source: JsonMap) => Remembered;
}

export function entryOf(experiment: Remembered): Entry {
  return {
    name: experiment.name,
    namespace: experiment.namespace,
    evidence: isFromCluster(experiment) ? 'cluster' : 'render',
    created: createdAt(experiment.stored),
    whole: experiment,
    isMadeFrom: (source) => isMadeFrom(experiment, source),
    delivered: () => experiment,
    place: (path) => experiment.place(path),
  };
}
