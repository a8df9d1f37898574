/** What the API server or Katib's validating webhook would refuse, or silently drop, when an Experiment is applied. */
import { asksToBeSkipped } from '../../config/annotations';
import { CONFIG_KIND } from '../../config/schema';
import { finding } from '../../findings/finding';
import { didYouMean } from '../../findings/did-you-mean';
import { hasUnservedVersion, type Inventory } from '../../inventory/inventory';
import { bypassesAdmission } from '../../katib/admission';
import { decodeExperiment } from '../../katib/job-types';
import type { Resource } from '../../krm/resource';
import { LOCK_KIND } from '../../memory/lock';
import { mapAt } from '../../text/json';
import { type Check, runAll } from '../check';
import { invalidCollector } from './collector';
import {
  invalidAlgorithms,
  invalidName,
  invalidObjective,
  invalidResumePolicy,
  invalidSearchSpace,
  invalidTrialCounts,
} from './experiment';
import { invalidMetadata } from './metadata';
import { buildRefusal, type Refusal } from './rule';
import { invalidTemplate } from './template';

const SPEC_RULES = [
  invalidTrialCounts,
  invalidObjective,
  invalidAlgorithms,
  invalidResumePolicy,
  invalidSearchSpace,
  invalidCollector,
];

export const refusedExperiments: Check = function* ({ inventory, config }) {
  for (const experiment of inventory.editableAmong(inventory.experiments)) {
    yield* invalidMetadata(experiment);
    for (const { kind, path, problem, isMisspelling } of decodeExperiment(experiment.source)
      .losses) {
      if (kind !== 'unknown' || path[0] === 'metadata') continue;
      const found = finding('unknown-field', experiment.place(path), { problem });
      yield isMisspelling ? { ...found, isMisspelling } : found;
    }
    // Nothing in the cluster stops an Experiment that bypasses Katib's webhooks, so the render has to.
    const isBypassing = bypassesAdmission(experiment, inventory, config);
    for (const { isHarmless, ...found } of findKatibRefusals(experiment, inventory)) {
      yield isBypassing && !isHarmless ? { ...found, severity: 'error' } : found;
    }
  }
};

function findKatibRefusals(experiment: Resource, inventory: Inventory): Refusal[] {
  const { value, losses } = decodeExperiment(experiment.source);
  // Katib applies none of its rules to a spec that it cannot decode.
  const unreadable = losses.filter(({ kind, path }) => kind === 'unreadable' && path[0] === 'spec');
  if (unreadable.length > 0) {
    return unreadable.map(({ path, problem }) => buildRefusal(experiment, path.slice(1), problem));
  }

  const decoded = { experiment, spec: mapAt(value, 'spec'), inventory };
  const specRefusals = runAll(SPEC_RULES, decoded).map(([path, problem]) =>
    buildRefusal(experiment, path, problem),
  );
  return [...invalidName(decoded), ...specRefusals, ...invalidTemplate(decoded)];
}

/** Experiments and Trials of an apiVersion that Katib does not serve. The other checks skip them. */
export const unservedVersions: Check = function* ({ inventory }) {
  for (const resource of inventory.experimentsAndTrials) {
    const { apiVersion: version } = resource;
    if (hasUnservedVersion(resource) && !asksToBeSkipped(resource)) {
      yield finding('api-version-unserved', resource.place(['apiVersion']), { version });
    }
  }
};

/** The kinds that a run acts on. `similarGroups` matches their API group, and the likely misspellings of it. */
const HANDLED_KINDS = [
  {
    group: 'kubeflow.org',
    similarGroups: /^(?:katib\.)?kubeflow\.\w+$/i,
    kinds: ['Experiment', 'Trial'],
  },
  {
    group: 'katib-hydrate.dev',
    similarGroups: /^katib-hydrate\./i,
    kinds: [CONFIG_KIND, LOCK_KIND],
  },
];

/** Objects that the run ignores, but whose group and kind are nearly those of a kind that it acts on. */
export const misspeltKinds: Check = function* ({ inventory }) {
  for (const resource of inventory.resources) {
    const { group, kind } = resource;
    const intended = HANDLED_KINDS.find(({ similarGroups }) => similarGroups.test(group));
    if (!intended || intended.kinds.some((known) => resource.is(intended.group, known))) continue;
    const question = didYouMean(kind.normalize('NFKC'), intended.kinds);
    if (!question) continue;
    // The group may be what is misspelt, so the question names it too.
    const hint = question.replace('?', ` of ${intended.group}?`);
    yield finding('kind-misspelt', resource.place(['kind']), { group, kind, hint });
  }
};
