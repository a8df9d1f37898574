/** An Experiment against its schema. */
import { finding, type Finding } from '../../findings/finding';
import { decodeExperiment } from '../../katib/job-types';
import type { Resource } from '../../krm/resource';
import { child } from '../../text/json';

/** The finding for each part of `spec`. */
const CODES = {
  maxTrialCount: 'trial-counts',
  parallelTrialCount: 'trial-counts',
  maxFailedTrialCount: 'trial-counts',
  objective: 'invalid-objective',
  algorithm: 'invalid-algorithm',
  earlyStopping: 'invalid-algorithm',
  resumePolicy: 'invalid-algorithm',
  parameters: 'invalid-parameter',
  nasConfig: 'invalid-parameter',
  metricsCollectorSpec: 'invalid-collector',
} as const;

export function wrongTypes(experiment: Resource): Finding[] {
  return decodeExperiment(experiment.source).losses.flatMap(({ kind, path, problem }) => {
    if (kind !== 'unreadable' || path[0] !== 'spec') return [];
    const code = child(CODES, path[1] ?? '') as (typeof CODES)[keyof typeof CODES] | undefined;
    const ofTemplate =
      path[2] === 'trialParameters' ? 'invalid-trial-parameter' : 'invalid-template';
    return [finding(code ?? ofTemplate, experiment.place(path), { problem })];
  });
}

export function droppedFields(experiment: Resource): Finding[] {
  return decodeExperiment(experiment.source).losses.flatMap(({ kind, path, problem }) =>
    kind === 'unknown' && path[0] !== 'metadata'
      ? [finding('unknown-field', experiment.place(path), { problem })]
      : [],
  );
}
