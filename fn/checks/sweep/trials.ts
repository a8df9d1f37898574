/** Settings under which trials never start, or take long to fail. */
import { finding } from '../../findings/finding';
import { ownerOf, suggestionFolder, suggestionName } from '../../katib/trial-owner';
import { at, isAbsent } from '../../text/json';
import type { Rule } from '../admission/rule';
import { type Check, inUse } from '../check';

const RETRY_FIELDS = ['backoffLimit', 'backoffLimitPerIndex', 'podFailurePolicy'];

export const checkpoints: Rule = function* ({ experiment, spec, inventory }) {
  const owner = ownerOf(experiment, inventory);
  const claim = suggestionName(owner) ?? 'of the suggestion';
  const isMade =
    spec.resumePolicy === 'FromVolume' ||
    inventory.named('', 'PersistentVolumeClaim', claim).length > 0;
  const problem = `suggestion_trial_dir mounts the claim ${claim}, which Katib makes only under resumePolicy: FromVolume`;
  if (suggestionFolder(owner) && !isMade)
    yield finding('pod-cannot-start', experiment.place(['spec', 'algorithm']), { problem });
};

export const slowFailures: Check = function* ({ trials }) {
  for (const { template, kind } of inUse(trials)) {
    const spec = at(template.reader.get(template.path), 'spec');
    const countsFailures = template.owners.some(
      ({ resource }) => !isAbsent(at(resource.source, 'spec', 'maxFailedTrialCount')),
    );
    const isDefault = RETRY_FIELDS.every((field) => isAbsent(at(spec, field)));
    if (kind.group === 'batch' && countsFailures && isDefault)
      yield finding('failure-is-retried', template.resource.place([...template.path, 'spec']), {});
  }
};
