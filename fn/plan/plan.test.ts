import { deepStrictEqual } from 'node:assert';
import * as assert from 'uvu/assert';
import { experiment, operatorJob } from '../testing/builders';
import { planOf } from '../testing/plans';
import { suite } from '../testing/suite';

const test = suite('plans');

const WORKERS = operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1, Worker: 2 });

test('a plan is a plain value', () => {
  const plan = planOf([experiment({ template: { trialSpec: WORKERS } })]);
  const visit = (value) => {
    if (value === null || value === undefined) return;
    assert.ok([Object, Array, String, Number, Boolean].includes(value.constructor), String(value));
    if (typeof value === 'object') Object.values(value).forEach(visit);
  };
  visit(plan);
});

test('a plan says what each pod needs', () => {
  const { pods } = planOf([experiment({ template: { trialSpec: WORKERS } })], {
    istio: { mode: 'wrap' },
  });
  const proxy = {
    wait: { port: 15021, seconds: 120, onTimeout: 'fail' },
    quit: { port: 15020, onFailure: false },
  };
  deepStrictEqual(
    pods.map(({ wrapper, collector, mesh }) => [
      wrapper.proxy,
      collector?.handover.isSidecar,
      mesh.excludedPorts,
    ]),
    [
      [proxy, true, '6789'],
      [proxy, undefined, undefined],
    ],
  );
});

test('a plan gives reasons as codes', () => {
  const plan = planOf([experiment({ container: { command: undefined } })]);
  assert.equal(plan.obstacles, ['command-unknown']);
  assert.equal(plan.pods[0].unwrappable, { code: 'command-unknown' });
});

test.run();
