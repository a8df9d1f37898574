import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';

export const SHELLS = ['dash', 'bash', 'busybox'];

function locate(program) {
  // A version manager's shim needs a whole PATH of its own.
  if (program === 'python3')
    return outputOf('python3', ['-c', 'import sys; print(sys.executable)']).trim();
  return realpathSync(outputOf('bash', ['-c', `type -P ${program}`]).trim());
}

/** A PATH like that of a small image, whose `sh` is the given shell. A tool may be `name=program`. */
export function imagePath(shell, tools = []) {
  const folder = join(folderWith(), 'bin');
  mkdirSync(folder);
  for (const tool of [`sh=${shell}`, 'sleep', 'cat', 'rm', 'printf', 'timeout', ...tools]) {
    const [name, program = name] = tool.split('=');
    symlinkSync(locate(program), join(folder, name));
  }
  return folder;
}
