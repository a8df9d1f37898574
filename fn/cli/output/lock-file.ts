/** The file that `lock -o` names. */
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
import { caught } from '../../text/error';
import { reading, readInput, systemProblem } from '../input/files';
import { sidesOfLock } from '../input/locks';

const NEW_MODE = 0o666;

/** The lock that the file holds, or the two of a conflict. Anything else there is an error. */
export function earlierLockAt(file: string): StoredResource[] {
  const stats = reading(file, () => statSync(file, { throwIfNoEntry: false }));
  if (!stats) return [];
  const refuse = (problem: string) => fail('unwritable-output', { file }, { problem });
  if (!stats.isFile()) refuse('it is not a plain file');
  const earlier = readInput(file);
  if (earlier.text.trim() === '') return [];
  const objects = caught(Failure, () => objectsIn(sidesOfLock(earlier)));
  if (objects instanceof Failure || objects.length === 0 || !objects.every(isLock))
    return refuse('it holds something other than a lock, which would be lost');
  return objects;
}

/** In one step, since the render that feeds this command may still be reading the file. */
export function replaceLock(file: string, text: string, sources: readonly Input[]): void {
  const target = reading(file, () => targetOf(file));
  const staged = `${target}.${process.pid}.tmp`;
  try {
    const present = statSync(target, { throwIfNoEntry: false })?.mode ?? NEW_MODE;
    const mode = sources.reduce((allowed, source) => allowed & (source.mode ?? allowed), present);
    writeFileSync(staged, text, { mode });
    renameSync(staged, target);
  } catch (error) {
    rmSync(staged, { force: true });
    fail('unwritable-output', { file }, { problem: systemProblem(error) });
  }
}

/** Where a link leads, even if nothing is there yet. */
function targetOf(file: string): string {
  if (!lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return targetOf(resolve(realpathSync(dirname(file)), readlinkSync(file)));
}
