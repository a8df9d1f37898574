import * as assert from 'uvu/assert';
import { experiment, operatorJob } from '../testing/builders';
import { planOf } from '../testing/plans';
import { suite } from '../testing/suite';

const test = suite('training operators');

const mpi = (version) =>
  operatorJob('MPIJob', 'mpiReplicaSpecs', { Launcher: 1, Worker: 1 }, `kubeflow.org/${version}`);
const PADDLE = operatorJob('PaddleJob', 'paddleReplicaSpecs', { Worker: 1 });
const podsOf = (trialSpec, edition) =>
  planOf([experiment({ template: { trialSpec } })], { edition, istio: { mode: 'wrap' } }).pods;
const labelsOf = (trialSpec, edition) =>
  podsOf(trialSpec, edition).map(({ pod }) =>
    Object.entries(pod.replicas[0].labels)
      .map(([key, value]) => `${key.replace('training.kubeflow.org/', '')}=${value}`)
      .join(),
  );

test('each operator sets labels of its own', () => {
  assert.equal(labelsOf(mpi('v1'), 2), [
    'replica-type=launcher,job-role=master',
    'replica-type=worker',
  ]);
  assert.equal(labelsOf(mpi('v2beta1'), 2), [
    'job-role=launcher',
    'job-role=worker,replica-index=0',
  ]);
  assert.equal(labelsOf(PADDLE, 2), ['replica-type=worker,replica-index=0']);
  const working = mpi('v2beta1');
  working.spec.runLauncherAsWorker = true;
  assert.equal(labelsOf(working, 2), [
    'job-role=launcher,replica-index=0',
    'job-role=worker,replica-index=1',
  ]);
});

test('a v2beta1 launcher is restarted in place, so a failure must not quit its proxy', () => {
  const quitsOnFailure = (version, edition) =>
    podsOf(mpi(version), edition)[0].wrapper.proxy.quit.onFailure;
  assert.equal([quitsOnFailure('v2beta1', 2), quitsOnFailure('v1', 2)], [false, true]);
  assert.is(quitsOnFailure('v2beta1', 1), true);
});

test('edition 1 keeps the labels that release 1 believed in, since a collector may rest on them', () => {
  assert.match(labelsOf(mpi('v1'), 1)[0], 'mpi-job-role=launcher');
  assert.match(labelsOf(PADDLE, 1)[0], 'job-role=master');
});

test.run();
