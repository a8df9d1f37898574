import * as assert from 'uvu/assert';
import { suite } from '../testing/suite';
import { someString } from './strings';

const test = suite('strings in a value');

test('strings and keys are tested at any depth, and nothing else is', () => {
  const value = { key: [1, null, { inner: 'text' }], flag: true };
  const has = (wanted) => someString(value, (text) => text === wanted);
  assert.equal(['key', 'inner', 'text'].map(has), [true, true, true]);
  assert.equal(['0', '1', 'null', 'true'].map(has), [false, false, false, false]);
  assert.not(someString(undefined, () => true));
});

test.run();
