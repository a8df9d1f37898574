import * as assert from 'uvu/assert';
import { configMap, experiment, operatorJob, run } from '../testing/builders';
import { peerAuthentication } from '../testing/kinds';
import { suite } from '../testing/suite';

const test = suite("the mesh's policies");

const WORKERS = experiment({
  template: { trialSpec: operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Worker: 2 }) },
});
const outlookUnder = (...policies) =>
  run([WORKERS, ...policies]).findings.find(({ code }) => code === 'workers-behind-sidecars')
    .message;

test('an UNSET mTLS mode takes that of the next policy up', () => {
  const mesh = peerAuthentication('STRICT', undefined, 'istio-system');
  assert.match(outlookUnder(peerAuthentication('UNSET'), mesh), 'istio-system/strict is STRICT');
  assert.not.match(outlookUnder(peerAuthentication('PERMISSIVE'), mesh), 'is STRICT');
  assert.not.match(outlookUnder(peerAuthentication('UNSET')), 'is STRICT');
});

test('of the outbound modes only REGISTRY_ONLY, which is also the zero value, blocks an unknown destination', () => {
  const refuses = (mode) => {
    const mesh = configMap('istio', { mesh: JSON.stringify({ outboundTrafficPolicy: { mode } }) });
    return outlookUnder(mesh).includes('will fail');
  };
  const modes = ['REGISTRY_ONLY', undefined, 'ALLOW_ANY', 'ALLOW_ANY_DYNAMIC_DNS'];
  assert.equal(modes.map(refuses), [true, true, false, false]);
});

test.run();
