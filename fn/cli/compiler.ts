const LARGE_INPUT_BYTES = 256 * 1024;

let isTuned = false;

/**
 * A large input makes hundreds of functions hot for about a second. With its usual budget for
 * inlining, V8 is still optimising them when the run ends; a sixth of it saves a quarter of the time.
 */
export function tuneCompilerFor(bytes: number): void {
  if (isTuned || bytes < LARGE_INPUT_BYTES) return;
  isTuned = true;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a small input should not pay for loading it
  const v8 = require('node:v8') as typeof import('node:v8');
  v8.setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
}
