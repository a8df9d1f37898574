/** Checks of the pods that Katib would make, with all that its webhook adds to them. */
import { Failure } from '../../findings/finding';
import { buildPreview } from '../../preview';
import { resultOrError } from '../../text/error';
import { type Check, runAll } from '../check';
import { refusedByNamespace } from './namespace-admission';
import { proxyConflicts } from './proxies';
import { publicCollectorImage } from './public-image';
import { staleReferences } from './references';
import { invalidPods, jobsThatCannotBeMade } from './validity';

/** These three look at a preview of each Experiment's trial, which is built once for them all. */
const refusedPreviews: Check = function* ({ inventory, config }) {
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    // A parameter's value can change the shape of a template in YAML. That need not stop a render.
    const result = resultOrError(Failure, () => buildPreview(experiment, inventory, config));
    const preview = result instanceof Failure ? undefined : result;
    if (preview) {
      yield* jobsThatCannotBeMade(preview);
      yield* invalidPods(preview, inventory.labelsOf(experiment));
    }
    yield* refusedByNamespace(experiment, preview, inventory);
  }
};

export const podsThatCannotStart: Check = (run) =>
  runAll([refusedPreviews, proxyConflicts, staleReferences, publicCollectorImage], run);
