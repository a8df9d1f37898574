import * as assert from 'uvu/assert';
import { suite } from '../testing/suite';
import { unknownController } from './controllers';

const test = suite('an unknown controller');

function restartPolicyOf(beside, inPod) {
  const worker = { restartPolicy: beside, template: { spec: { restartPolicy: inPod } } };
  return unknownController({ spec: { worker } }, ['spec', 'worker', 'template']).restartPolicy;
}

test("restartPolicy beside the template comes before the pod's own, and Never is the default", () => {
  assert.is(restartPolicyOf('OnFailure', undefined), 'OnFailure');
  assert.is(restartPolicyOf('Never', 'OnFailure'), 'Never');
  assert.is(restartPolicyOf(undefined, 'OnFailure'), 'OnFailure');
  assert.is(restartPolicyOf('ExitCode', undefined), 'Never');
  assert.is(restartPolicyOf(undefined, undefined), 'Never');
});

test.run();
