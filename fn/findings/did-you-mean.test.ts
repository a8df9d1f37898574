import * as assert from 'uvu/assert';
import { suite } from '../testing/suite';
import { didYouMean } from './did-you-mean';

const test = suite('hints');

const KNOWN = ['revert', 'strict', 'mode', 'istio.mode', 'maxTrialCount', 'trialParameters'];

test('a slip of the hand, another case or a short form gets its hint', () => {
  for (const [word, meant] of Object.entries({
    mod: 'mode',
    mdoe: 'mode',
    MODE: 'mode',
    istio_mode: 'istio.mode',
    maxTrials: 'maxTrialCount',
    trialParams: 'trialParameters',
  }))
    assert.is(didYouMean(word, KNOWN), `; did you mean "${meant}"?`);
});

test('another word gets none', () => {
  for (const word of ['verbose', 'debug', 'timeout', 'replicas', 'x', '', 'mode'.repeat(100)])
    assert.is(didYouMean(word, KNOWN), '', word);
  assert.is(didYouMean('mode', []), '');
});

test.run();
