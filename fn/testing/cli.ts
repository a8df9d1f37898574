import { spawnSync } from 'node:child_process';
import * as assert from 'uvu/assert';
import { EXECUTABLE } from './paths';

/** Runs a program to its end. One that is not installed fails the test. */
export function execute(program, args, options = {}) {
  const result = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    input: '',
    ...options,
  });
  if (result.error && result.error.code !== 'EPIPE') throw result.error;
  return result;
}

/** The stdout of a program that has to succeed. */
export function outputOf(program, args, options = {}) {
  const { status, stdout, stderr } = execute(program, args, options);
  assert.is(status, 0, `${program} ${args.join(' ')}\n${stderr}${stdout?.slice(-2000)}`);
  return stdout;
}

export function cli(args, options = {}) {
  return execute(process.execPath, [EXECUTABLE, ...args], options);
}
