import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf } from '../fn/testing/cli';
import { folderWith } from '../fn/testing/folders';
import { ROOT } from '../fn/testing/paths';

/** A new Git repository that holds the work tree as a clone would, uncommitted changes included. */
export function freshCheckout() {
  const folder = folderWith();
  const names = outputOf('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: ROOT,
  }).split('\0');
  for (const name of names.filter((candidate) => candidate && existsSync(join(ROOT, candidate))))
    cpSync(join(ROOT, name), join(folder, name));
  return committed(folder);
}

/** Makes a folder a Git repository, with its files in one commit. */
export function committed(folder) {
  const git = (...args) =>
    outputOf('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: folder,
    });
  git('init', '--quiet');
  git('add', '.');
  git('commit', '--quiet', '--message', 'checkout');
  return folder;
}
