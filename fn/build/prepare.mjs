/**
 * Makes `npm install --global git+...` work. npm clones the repository and runs an install in the clone,
 * but passes `--global` on to that install. That causes two problems, which this script repairs:
 *
 * - The tools that the build needs are not installed.
 * - The global package becomes a link to the clone, which npm is about to delete.
 */
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { env, execPath } from 'node:process';

// npm sets _PACOTE_NO_PREPARE_ only while it prepares a Git dependency.
if (env.npm_config_global === 'true' && env._PACOTE_NO_PREPARE_) {
  const npm = (...args) =>
    execFileSync(execPath, [env.npm_execpath, ...args], { encoding: 'utf8' }).trim();
  npm('ci', '--no-global', '--prefix=.', '--include=dev', '--ignore-scripts');
  const installed = join(npm('root', '--global'), env.npm_package_name);
  if (lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
