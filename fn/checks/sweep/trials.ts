/** Settings under which trials never start, or take long to fail. */
import { finding } from '../../findings/finding';
import { ownerOf, suggestionFolder, suggestionName } from '../../katib/trial-owner';
import { isAbsent, valueAt } from '../../text/json';
import { type Check, trialsInUse } from '../check';
import type { ExperimentRule } from '../experiment-rule';

const RETRY_FIELDS = ['backoffLimit', 'backoffLimitPerIndex', 'podFailurePolicy'];

/** With the algorithm setting `suggestion_trial_dir`, every trial mounts the suggestion's claim for its checkpoints. */
export const missingCheckpointClaim: ExperimentRule = function* ({ experiment, spec, inventory }) {
  const owner = ownerOf(experiment, inventory);
  const claim = suggestionName(owner) ?? 'of the suggestion';
  const willClaimExist =
    spec.resumePolicy === 'FromVolume' ||
    inventory.named('', 'PersistentVolumeClaim', claim).length > 0;
  const problem = `suggestion_trial_dir mounts the claim ${claim}, which Katib makes only under resumePolicy: FromVolume`;
  if (suggestionFolder(owner) && !willClaimExist) {
    yield finding('pod-cannot-start', experiment.place(['spec', 'algorithm']), { problem });
  }
};

/** By default a Job retries a failed pod six times, so maxFailedTrialCount is slow to stop a broken sweep. */
export const jobsWithDefaultRetries: Check = function* ({ trials }) {
  for (const { template, kind } of trialsInUse(trials)) {
    const spec = valueAt(template.reader.get(template.path), 'spec');
    const countsFailures = template.owners.some(
      ({ resource }) => !isAbsent(valueAt(resource.source, 'spec', 'maxFailedTrialCount')),
    );
    const hasDefaultRetries = RETRY_FIELDS.every((field) => isAbsent(valueAt(spec, field)));
    if (kind.group === 'batch' && countsFailures && hasDefaultRetries) {
      yield finding('failure-is-retried', template.resource.place([...template.path, 'spec']), {});
    }
  }
};
