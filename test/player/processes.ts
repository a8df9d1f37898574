import { spawn } from 'node:child_process';

/** Runs a program to its end without blocking the other scenarios. */
export async function run([program, ...args], input = '', timeout = undefined) {
  const child = spawn(program, args, { timeout });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  // A program that ends without reading its input is judged by its status.
  child.stdin.on('error', () => undefined).end(input);
  const status = await new Promise((resolve, reject) =>
    child.on('close', resolve).on('error', reject),
  );
  return { status, ...output };
}

/** The standard output of a program that has to succeed. */
export async function outputOf(command, input = '', timeout = undefined) {
  const { status, stdout, stderr } = await run(command, input, timeout);
  if (status !== 0)
    throw new Error(`${command.join(' ')} exited with ${status}:\n${stderr}${stdout.slice(-2000)}`);
  return stdout;
}
