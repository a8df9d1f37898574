import * as assert from 'uvu/assert';
import { suite } from '../../testing/suite';
import { captureOf } from './capture';

const test = suite("Katib's redirect");

const SCRIPTS = {
  all: [
    'fit --a "x; y" 2>&1',
    'cd /src && export A=1; fit',
    'fit | tee out',
    'prepare\nfit\n',
    'prepare; fit # done',
    'for n in 1 2; do fit $n; done',
    'fit --seed $(date; echo 1)',
  ],
  last: [
    'prepare; fit',
    'prepare && fit',
    'prepare >log\nfit',
    'serve & fit',
    'fit; for n in 1; do score; done',
  ],
  redirected: ['fit >out', 'prepare; fit 2>/dev/null', 'fit &>out', 'fit | sort >>out'],
};
for (const [expected, scripts] of Object.entries(SCRIPTS)) {
  for (const script of scripts)
    test(`${JSON.stringify(script)}: ${expected}`, () => assert.is(captureOf(script), expected));
}

test.run();
