import { asksToBeSkipped } from '../../config/annotations';
import { KIND } from '../../config/schema';
import { finding } from '../../findings/finding';
import { didYouMean } from '../../findings/suggestion';
import { type Inventory, isUnserved } from '../../inventory/inventory';
import { bypassesAdmission } from '../../katib/admission';
import { decodeExperiment } from '../../katib/job-types';
import type { Resource } from '../../krm/resource';
import { LOCK_KIND } from '../../memory/lock';
import { mapAt } from '../../text/json';
import { type Check, findingsOf } from '../check';
import { collector } from './collector';
import { algorithms, counts, name, objective, searchSpace } from './experiment';
import { metadata } from './metadata';
import { type Refusal, refusal } from './rule';
import { template } from './template';

const RULES = [counts, objective, algorithms, searchSpace, collector];

/** What the cluster would refuse. Where an Experiment bypasses Katib's webhooks, we are all that is left. */
export const admission: Check = function* ({ inventory, config }) {
  for (const experiment of inventory.active(inventory.experiments)) {
    yield* metadata(experiment);
    for (const { kind, path, problem } of decodeExperiment(experiment.source).losses)
      if (kind === 'unknown' && path[0] !== 'metadata')
        yield finding('unknown-field', experiment.place(path), { problem });
    const isBypassing = bypassesAdmission(experiment, inventory, config);
    for (const { isHarmless, ...found } of refusals(experiment, inventory))
      yield isBypassing && !isHarmless ? { ...found, severity: 'error' } : found;
  }
};

/** Like Katib, it gets no further than a value that it cannot read. */
function refusals(experiment: Resource, inventory: Inventory): Refusal[] {
  const { value, losses } = decodeExperiment(experiment.source);
  const unreadable = losses.filter(({ kind, path }) => kind === 'unreadable' && path[0] === 'spec');
  if (unreadable.length > 0)
    return unreadable.map(({ path, problem }) => refusal(experiment, [path.slice(1), problem]));
  const subject = { experiment, spec: mapAt(value, 'spec'), inventory };
  const ofSpec = findingsOf(RULES, subject).map((flaw) => refusal(experiment, flaw));
  return [...name(subject), ...ofSpec, ...template(subject)];
}

/** The inventory passes over these, so nothing else is said of them. */
export const unservedVersions: Check = function* ({ inventory }) {
  for (const resource of inventory.sweeps) {
    const { apiVersion: version } = resource;
    if (isUnserved(resource) && !asksToBeSkipped(resource))
      yield finding('api-version-unserved', resource.place(['apiVersion']), { version });
  }
};

/** The kinds that a run acts on, with the groups that a near miss may have. */
const OUR_KINDS = [
  { group: 'kubeflow.org', near: /^(?:katib\.)?kubeflow\.\w+$/i, kinds: ['Experiment', 'Trial'] },
  { group: 'katib-hydrate.dev', near: /^katib-hydrate\./i, kinds: [KIND, LOCK_KIND] },
];

export const misspeltKinds: Check = function* ({ inventory }) {
  for (const resource of inventory.resources) {
    const { group, kind } = resource;
    const meant = OUR_KINDS.find(({ near }) => near.test(group));
    if (!meant || meant.kinds.some((known) => resource.is(meant.group, known))) continue;
    const near = didYouMean(kind.normalize('NFKC'), meant.kinds);
    const hint = near.replace('?', ` of ${meant.group}?`);
    if (hint) yield finding('kind-misspelt', resource.place(['kind']), { group, kind, hint });
  }
};
