/**
 * Readies a clone that npm made for `npm install --global git+...`. npm passes that flag on to the
 * install within the clone, which then fetches none of the build's tools, and leaves in the
 * package's place a link to the clone, which it is about to delete.
 */
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { env, execPath } from 'node:process';

// npm sets the second only while it prepares a Git dependency.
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
