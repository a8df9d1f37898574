/** Jobs of the training operators, whose pods do not talk to each other. */
import { operatorExperiment, trainJob } from '../player/operator-jobs';
import { forEach, type Scenarios, SUCCEEDS, TRAINING } from '../player/scenario';
import { until } from '../player/waiting';

export const scenarios: Scenarios = {
  ...forEach([1, 2], (nodes) => ({
    [`a TrainJob on ${nodes === 1 ? 'one node' : 'two nodes'}`]: {
      ...trainJob(nodes),
      verdicts: { hydrated: { ...SUCCEEDS, trainings: nodes } },
    },
  })),

  "a TrainJob with the runtime's OnFailure and a backoffLimit of 0": {
    ...trainJob(1, { job: { backoffLimit: 0 } }),
    verdicts: { hydrated: SUCCEEDS },
  },

  // The chief decides the job's success, and the evaluator ends only after that.
  "the primary pod is a TFJob's evaluator": {
    experiment: operatorExperiment(
      'TFJob',
      { Chief: 1, Evaluator: 1 },
      { template: { primaryPodLabels: { 'training.kubeflow.org/replica-type': 'evaluator' } } },
    ),
    training: `case $(uname -n) in *evaluator*) ${TRAINING} ;; esac`,
    async disturb(run) {
      await until('the job to succeed', () => run.jobCondition === 'Succeeded');
      await run.resume();
    },
    verdicts: {
      unmeshed: { ...SUCCEEDS, trainings: 2 },
      hydrated: { ...SUCCEEDS, trainings: 2 },
    },
  },
};
