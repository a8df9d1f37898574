import * as assert from 'uvu/assert';
import { suite } from '../../testing/suite';
import { appendedRedirectDiffers } from './capture';

const test = suite("Katib's redirect");

const COLLECTED_WHOLE = [
  'fit --a "x; y" 2>&1',
  'cd /src && export A=1; fit',
  'fit | tee out',
  'prepare\nfit\n',
  'prepare; fit # done',
  'for n in 1 2; do fit $n; done',
  'fit --seed $(date; echo 1)',
  'fit; echo "all done"',
  'fit && echo done >/out/flag',
  'fit; cp model /out',
];
const LAST_COMMAND_ONLY = [
  'prepare; fit',
  'prepare && fit',
  'prepare >log\nfit',
  'serve & fit',
  'fit; for n in 1; do score; done',
  'fit; echo "loss=$(cat score)"',
  'fit; echo loss=1',
  'fit; true-score',
  'fit >out',
  'prepare; fit 2>/dev/null',
  'fit &>out',
  'fit | sort >>out',
];
for (const script of [...COLLECTED_WHOLE, ...LAST_COMMAND_ONLY]) {
  test(JSON.stringify(script), () =>
    assert.is(appendedRedirectDiffers(script), LAST_COMMAND_ONLY.includes(script)),
  );
}

test.run();
