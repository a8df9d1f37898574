import { existsSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { outputOf } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';

export const ALL_SHELLS = ['dash', 'bash', 'busybox'];

function locate(program) {
  // A version manager's shim needs a whole PATH of its own.
  if (program === 'python3')
    return outputOf('python3', ['-c', 'import sys; print(sys.executable)']).trim();
  const paths = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error(`${program} is not on the PATH.`);
  return realpathSync(found);
}

/** A PATH like that of a small image, whose `sh` is the given shell. A tool may be `name=program`. */
export function imagePath(shell, tools = []) {
  const folder = join(folderWith(), 'bin');
  mkdirSync(folder);
  for (const tool of [`sh=${shell}`, 'sleep', 'cat', 'rm', 'printf', 'timeout', ...tools]) {
    const [name, program = name] = tool.split('=');
    // busybox's own tee and cat differ from GNU's in how they fail.
    const isApplet = shell === 'busybox' && ['cat', 'tee', 'grep', 'setsid'].includes(tool);
    symlinkSync(locate(isApplet ? 'busybox' : program), join(folder, name));
  }
  return folder;
}
