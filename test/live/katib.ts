/** What the tests of live Experiments ask of Katib, and the stand-in that answers without a cluster. */
import { experiment } from '../../fn/testing/builders';
import { ExperimentStore } from '../models/updates';
import { IMAGE } from '../player/scenario';
import { objectsIn, toYaml } from '../../fn/testing/second-reader';

export interface Katib {
  /** Where the Experiments go. It starts their names too, which must differ across namespaces. */
  namespace: string;
  /** As `kubectl apply`. Gives the names of the Experiments that were refused. */
  apply(manifests: string, options?: { dryRun?: boolean }): Promise<string[]>;
  /** As `kubectl get experiments -o yaml`. */
  get(): Promise<string>;
  /** Running means that it has its first trial. */
  reach(name: string, state: 'Running' | 'Succeeded'): Promise<void>;
}

export function standIn(): Katib {
  const store = new ExperimentStore();
  return {
    namespace: 'team',
    apply: async (manifests, options) =>
      objectsIn(manifests)
        .filter((object) => object.kind === 'Experiment' && store.apply(object, options))
        .map(({ metadata }) => metadata.name),
    get: async () => toYaml(store.list()),
    reach: async (name, state) => store.advance(name, state),
  };
}

/** One trial at a time. Unless `seconds` says otherwise, the first outlasts the test. */
export function sweep({ namespace }: Katib, name, { seconds = 3600, ...spec } = {}) {
  const script = `sleep ${seconds}; echo loss=\${trialParameters.lr}`;
  const built = experiment({
    metadata: { name: `${namespace}-${name}`, namespace },
    container: { image: IMAGE, command: ['sh', '-c', script] },
    pod: { terminationGracePeriodSeconds: 1 },
    spec: { parallelTrialCount: 1, maxTrialCount: 2, ...spec },
  });
  return JSON.parse(JSON.stringify(built));
}
