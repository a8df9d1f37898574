import * as assert from 'uvu/assert';
import { assertOnlyChangedLinesDiffer } from './changed-lines';
import { readAll } from './second-reader';
import { suite } from './suite';

const test = suite("law 1's judge of lines");

const judge = (before, after) =>
  assertOnlyChangedLinesDiffer(before, after, readAll(before)[0], readAll(after)[0]);

test('passes brackets that were added to, and an alias that was copied', () => {
  judge('k: [p,  q]\n', 'k: [p,  q, r]\n');
  judge('k: &x\n  p: 1\nm: *x\n', 'k: &x\n  p: 1\nm:\n  p: 1\n  q: 2\n');
});

const NEEDLESS = {
  'brackets that are only padded': ['k: [p, q]\n', 'k: [ p, q ]\nm: 1\n'],
  'brackets that become a block': ['k: [p, q]\n', 'k:\n  - p\n  - q\n  - r\n'],
  'an old item respelled beside a new one': ["k: ['p']\n", 'k: [p, q]\n'],
  'a string with a bracket in it': ["k: 'x[0]*'\n", 'k: "x[0]*"\nm: 1\n'],
};
for (const [name, [before, after]] of Object.entries(NEEDLESS))
  test(`fails ${name}`, () => assert.throws(() => judge(before, after), /only changed lines/));

test.run();
