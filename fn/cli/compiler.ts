const LARGE_INPUT_BYTES = 256 * 1024;

const LESS_OPTIMISING = ['--max-inlined-bytecode-size-cumulative=60', '--no-turbo-loop-peeling'];

let isTuned = false;

/**
 * A large input makes hundreds of functions hot for about a second. With its usual budgets,
 * V8 is still optimising them when the run ends, on threads that take the cores from the run itself.
 */
export function tuneCompilerFor(bytes: number): void {
  if (isTuned || bytes < LARGE_INPUT_BYTES) return;
  isTuned = true;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a small input should not pay for loading it
  const v8 = require('node:v8') as typeof import('node:v8');
  v8.setFlagsFromString(LESS_OPTIMISING.join(' '));
}
