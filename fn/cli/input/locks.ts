/** What git and the shell can leave of a lock's file. */
import { basename } from 'node:path';
import { fail, Failure } from '../../findings/finding';
import { type Input, objectsIn } from '../../krm/stream';
import { isLock } from '../../memory/lock';
import { caught } from '../../text/error';

/** Our side, the common ancestor's lines where git shows them, and their side. */
const CONFLICT = /^<{7}.*\r?\n([^]*?)(?:^\|{7}[^]*?)?^={7}\r?\n([^]*?)^>{7}.*(?:\r?\n|$)/gm;

/** `lock.yaml`, `prod-lock.yaml`, `lock.prod.yaml` and the like. */
const LOCK_NAME = /(?:^|[-_.])lock[-_.]/i;

/** A lock that git could not merge, as the two that its branches have. Any other input stays as it is. */
export function sidesOfLock(input: Input): Input[] {
  if (input.text.search(CONFLICT) < 0) return [input];
  const sides = ['$1', '$2'].map((side) => ({
    ...input,
    text: input.text.replace(CONFLICT, side),
  }));
  const objects = caught(Failure, () => objectsIn(sides));
  return objects instanceof Failure || !objects.every(isLock) ? [input] : sides;
}

/** `render | lock > FILE` empties the file before the render has read it. Only its name is left to tell by. */
export function refuseEmptiedLocks(inputs: readonly Input[]): void {
  for (const { name, text } of inputs) {
    if (LOCK_NAME.test(basename(name)) && text.trim() === '')
      fail(
        'invalid-lock',
        { file: name },
        { problem: 'the file is empty, as after `lock > FILE`' },
      );
  }
}
