import { MIB } from '../text/limits';

/**
 * A large input makes hundreds of functions hot for about a second. With its usual budgets, V8 is
 * still optimising them when the run ends, on threads that take the cores from the run itself.
 * Each row's flags hold from that many bytes of input on.
 */
const pending: [from: number, flags: string][] = [
  [MIB / 4, '--max-inlined-bytecode-size-cumulative=60 --no-turbo-loop-peeling'],
  [MIB / 4, '--max-optimized-bytecode-size=400'],
  // V8's default. In a longer run the long functions repay it, those of the full parser above all.
  [2 * MIB, '--max-optimized-bytecode-size=61440'],
];

export function tuneCompilerFor(bytes: number): void {
  for (let next = pending[0]; next && bytes >= next[0]; next = pending[0]) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- a small input should not pay for loading it
    const v8 = require('node:v8') as typeof import('node:v8');
    v8.setFlagsFromString(next[1]);
    pending.shift();
  }
}
