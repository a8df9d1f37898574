import * as assert from 'uvu/assert';
import { experiment, job, operatorJob } from '../testing/builders';
import { plannedTrialOf } from '../testing/plans';
import { suite } from '../testing/suite';
import { dependenceOnPrimary } from './success';

const test = suite('success');

const withSpec = (object, fields) => ({ ...object, spec: { ...object.spec, ...fields } });
const tf = (roles, fields) => withSpec(operatorJob('TFJob', 'tfReplicaSpecs', roles), fields);
const pytorch = (roles, fields) =>
  withSpec(operatorJob('PyTorchJob', 'pytorchReplicaSpecs', roles), fields);
const mpi = operatorJob('MPIJob', 'mpiReplicaSpecs', { Launcher: 1, Worker: 2 });
const jobSet = (successPolicy) => ({
  apiVersion: 'jobset.x-k8s.io/v1alpha2',
  kind: 'JobSet',
  spec: {
    successPolicy,
    replicatedJobs: ['a', 'b'].map((name) => ({ name, template: { spec: job().spec } })),
  },
});
const primary = (type, index = undefined) => ({
  primaryPodLabels: {
    'training.kubeflow.org/replica-type': type,
    'training.kubeflow.org/replica-index': index,
  },
});
const JOB_A = { primaryPodLabels: { 'jobset.sigs.k8s.io/replicatedjob-name': 'a' } };
const when = (type) => ({
  successCondition: `status.conditions.#(type == "${type}")#|#(status == "True")#`,
});
const AS_UNKNOWN = { jobKinds: [{ group: 'batch', kind: 'Job', podTemplates: ['template'] }] };

for (const [expected, cases] of Object.entries({
  awaited: {
    'a Job': [job()],
    'a Job with its usual condition spelt out': [job(), when('Complete')],
    'a chief': [tf({ Chief: 1, Worker: 2, PS: 1 })],
    'worker 0 of a TFJob with no chief': [tf({ Worker: 2 })],
    'worker 1 under AllWorkers': [
      tf({ Worker: 2 }, { successPolicy: 'AllWorkers' }),
      primary('worker', '1'),
    ],
    'any worker of a PyTorchJob with no master': [pytorch({ Worker: 2 }), primary('worker', '1')],
    'a launcher': [mpi],
    'any job of a JobSet': [jobSet(), { ...JOB_A, ...when('Completed') }],
    "a JobSet's target": [jobSet({ operator: 'All', targetReplicatedJobs: ['a'] }), JOB_A],
  },
  outlived: {
    'an evaluator': [tf({ Chief: 1, Evaluator: 1 }), primary('evaluator')],
    'a parameter server': [tf({ Worker: 1, PS: 2 }), primary('ps')],
    'an MPI worker': [mpi, primary('worker')],
  },
  unsure: {
    'a success policy': [job({ jobSpec: { successPolicy: { rules: [{ succeededCount: 1 }] } } })],
    'a condition that is met while the job runs': [tf({ Chief: 1 }), when('Running')],
    'an evaluator under a condition of its own': [
      tf({ Chief: 1, Evaluator: 1 }),
      { ...primary('evaluator'), successCondition: 'status.replicaStatuses.Evaluator' },
    ],
    'workers beside a master': [pytorch({ Master: 1, Worker: 1 }), primary('worker')],
    'worker 1 of a TFJob': [tf({ Worker: 2 }), primary('worker', '1')],
    'a chief beside a master': [tf({ Chief: 1, Master: 1 }), primary('chief')],
    'an elastic worker': [pytorch({ Worker: 2 }, { elasticPolicy: {} })],
    "a job that is not the JobSet's target": [
      jobSet({ operator: 'All', targetReplicatedJobs: ['b'] }),
      JOB_A,
    ],
    'a JobSet that any job ends': [jobSet({ operator: 'Any' }), JOB_A],
    'no primary pod': [job(), { primaryPodLabels: { role: 'absent' } }],
    'a kind from jobKinds': [job(), {}, AS_UNKNOWN],
  },
})) {
  for (const [name, [trialSpec, fields, config]] of Object.entries(cases)) {
    test(`${name}: ${expected}`, () => {
      const objects = [experiment({ template: { trialSpec, ...fields } })];
      const { template, plan } = plannedTrialOf(objects, config);
      const pods = plan.pods.map(({ pod }) => pod);
      assert.is(dependenceOnPrimary(template.owners[0], pods), expected);
    });
  }
}

test.run();
