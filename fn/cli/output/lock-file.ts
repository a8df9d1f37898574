/** Reads and replaces the file that `lock -o` names. */
import {
  lstatSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fail, Failure } from '../../findings/finding';
import type { StoredResource } from '../../krm/stored-resource';
import { type Input, objectsIn } from '../../krm/stream';
import { isLock } from '../../memory/lock';
import { resultOrError } from '../../text/error';
import { describeSystemError, readInput, withReadErrors } from '../input/files';
import { splitConflictedLock } from '../input/locks';

const NEW_FILE_MODE = 0o666;

/** Reads the lock in the file, or both locks if the file has a merge conflict. Any other content is an error. */
export function readExistingLock(file: string): StoredResource[] {
  const stats = withReadErrors(file, () => statSync(file, { throwIfNoEntry: false }));
  if (!stats) return [];
  const refuse = (problem: string) => fail('unwritable-output', { file }, { problem });
  if (!stats.isFile()) refuse('it is not a regular file');
  const earlier = readInput(file);
  if (earlier.text.trim() === '') return [];
  const objects = resultOrError(Failure, () => objectsIn(splitConflictedLock(earlier)));
  if (objects instanceof Failure || objects.length === 0 || !objects.every(isLock)) {
    return refuse('it holds something other than a lock, which would be lost');
  }
  return objects;
}

/** Replaces the file atomically, because the render that is piped into this command may still be reading it. */
export function replaceLock(file: string, text: string, inputs: readonly Input[]): void {
  const target = withReadErrors(file, () => followLinks(file));
  const staged = `${target}.${process.pid}.tmp`;
  try {
    // The lock gets no permission that one of its input files lacks.
    let mode = statSync(target, { throwIfNoEntry: false })?.mode ?? NEW_FILE_MODE;
    for (const input of inputs) {
      if (input.mode !== undefined) mode &= input.mode;
    }
    writeFileSync(staged, text, { mode });
    renameSync(staged, target);
  } catch (error) {
    rmSync(staged, { force: true });
    fail('unwritable-output', { file }, { problem: describeSystemError(error) });
  }
}

/** Gives the path that a symbolic link leads to, even if nothing is there yet. */
function followLinks(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return followLinks(resolve(realpathSync(dirname(file)), readlinkSync(file)));
}
