import { suite as uvuSuite } from 'uvu';

export const COUNT_PREFIX = 'suite-count';

export const count = { declared: 0, passed: 0 };

// uvu exits 0 when a hook throws, a non-Error is thrown, run() is missing or .only is left in.
// Each of those leaves a declared test that never reached its end, which is what this counts.
process.on('exit', () => {
  console.log(`${COUNT_PREFIX} ${count.passed} ${count.declared}`);
  if (count.passed !== count.declared) process.exitCode = 1;
});

/** A uvu suite whose every declared test has to finish for the file to pass. */
export function suite(name) {
  const inner = uvuSuite(name);
  const counted = (register) => (title, body) => {
    count.declared++;
    register(title, async (context) => {
      await body(context);
      count.passed++;
    });
  };
  return Object.assign(counted(inner), inner, {
    only: counted(inner.only),
    skip: counted(inner.skip),
  });
}
