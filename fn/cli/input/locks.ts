/** Handles a lock file that has a Git merge conflict in it, or that a shell redirection has emptied. */
import { basename } from 'node:path';
import { fail, Failure } from '../../findings/finding';
import { type Input, objectsIn } from '../../krm/stream';
import { isLock } from '../../memory/lock';
import { resultOrError } from '../../text/error';

/** Matches a conflict, and captures the lines of each branch. The common ancestor's lines, if Git shows them, are dropped. */
const CONFLICT = /^<{7}.*\r?\n([^]*?)(?:^\|{7}[^]*?)?^={7}\r?\n([^]*?)^>{7}.*(?:\r?\n|$)/gm;

/** `lock.yaml`, `prod-lock.yaml`, `lock.prod.yaml` and the like. */
const LOCK_NAME = /(?:^|[-_.])lock[-_.]/i;

/** Splits a lock that has merge conflicts into the two locks of the two branches. Any other input stays as it is. */
export function splitConflictedLock(input: Input): Input[] {
  if (input.text.search(CONFLICT) < 0) return [input];
  const sides = ['$1', '$2'].map((side) => ({
    ...input,
    text: input.text.replace(CONFLICT, side),
  }));
  const objects = resultOrError(Failure, () => objectsIn(sides));
  const areLocks = !(objects instanceof Failure) && objects.every(isLock);
  return areLocks ? sides : [input];
}

/**
 * In `render | lock > FILE`, the shell empties the lock before the render has read it. Only the file's
 * name then shows that it was a lock.
 */
export function refuseEmptiedLocks(inputs: readonly Input[]): void {
  for (const { name, text } of inputs) {
    if (LOCK_NAME.test(basename(name)) && text.trim() === '') {
      fail(
        'invalid-lock',
        { file: name },
        {
          problem:
            'the file is empty. The shell empties it in `lock > FILE`, so use `lock -o FILE`',
        },
      );
    }
  }
}
