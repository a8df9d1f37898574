import * as assert from 'uvu/assert';
import { experiment, operatorJob } from '../testing/builders';
import { planOf } from '../testing/plans';
import { suite } from '../testing/suite';

const test = suite('training operators');

const mpi = (version) =>
  operatorJob('MPIJob', 'mpiReplicaSpecs', { Launcher: 1, Worker: 1 }, `kubeflow.org/${version}`);
const PADDLE = operatorJob('PaddleJob', 'paddleReplicaSpecs', { Worker: 1 });
const podsOf = (trialSpec) =>
  planOf([experiment({ template: { trialSpec } })], { istio: { mode: 'wrap' } }).pods;
const labelsOf = (trialSpec) =>
  podsOf(trialSpec).map(({ pod }) =>
    Object.entries(pod.replicas[0].labels)
      .map(([key, value]) => `${key.replace('training.kubeflow.org/', '')}=${value}`)
      .join(),
  );

test('each operator sets labels of its own', () => {
  assert.equal(labelsOf(mpi('v1')), [
    'replica-type=launcher,job-role=master',
    'replica-type=worker',
  ]);
  assert.equal(labelsOf(mpi('v2beta1')), ['job-role=launcher', 'job-role=worker,replica-index=0']);
  assert.equal(labelsOf(PADDLE), ['replica-type=worker,replica-index=0']);
  const working = mpi('v2beta1');
  working.spec.runLauncherAsWorker = true;
  assert.equal(labelsOf(working), [
    'job-role=launcher,replica-index=0',
    'job-role=worker,replica-index=1',
  ]);
});

test('a v2beta1 launcher is restarted in place, so a failure must not quit its proxy', () => {
  const quitsOnFailure = (version) => podsOf(mpi(version))[0].wrapper.proxy.quit.onFailure;
  assert.equal([quitsOnFailure('v2beta1'), quitsOnFailure('v1')], [false, true]);
});

test.run();
