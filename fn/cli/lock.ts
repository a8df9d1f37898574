/** The `lock` command. */
import { dirname } from 'node:path';
import { Failure } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { objectsIn, readStream } from '../krm/stream';
import { manifestsOf } from '../memory/given';
import { lockText } from '../memory/lock';
import { updatedLock } from '../memory/lock/update';
import { caught } from '../text/error';
import { type Arguments, parseArguments } from './arguments';
import { conclude, print } from './commands';
import { listingOf, manifestPaths, readContext } from './input/command-line';
import { readPaths } from './input/inputs';
import { sidesOfLock } from './input/locks';
import { earlierLockAt, replaceLock } from './output/lock-file';
import { isTerminal, STDIN } from './streams';

export function lock(words: string[]): number {
  const args = parseArguments('lock', words, ['output', 'allow-empty', 'context']);
  const { positionals, output, 'allow-empty': allowEmpty } = args;
  const readsNothing = allowEmpty && positionals.length === 0 && isTerminal(STDIN);
  const listing = listingOf(...(readsNothing ? [] : manifestPaths(args)));
  const inputs = listing.inputs.flatMap(sidesOfLock);
  const updated = updatedLock({
    manifests: allowEmpty ? readStream(inputs).manifests : manifestsOf({ ...listing, inputs }),
    replaced: output === undefined ? [] : earlierLockAt(output),
    readSources: () => sourcesFor(args),
  });
  const text = lockText(updated.lock);
  requireReadable(text, output);
  if (output === undefined) print(text);
  else replaceLock(output, text, inputs);
  return conclude(updated.findings);
}

/** A lock is mostly kept beside the manifests. A source is known by its hash, so other files there do no harm. */
function sourcesFor({ context, output }: Arguments): StoredResource[] {
  if (context.length > 0 || output === undefined)
    return objectsIn(readContext(context).flatMap(sidesOfLock));
  return readPaths([dirname(output)]).flatMap((file) => {
    const objects = caught(Failure, () => objectsIn([file]));
    return objects instanceof Failure ? [] : objects;
  });
}

/** A lock that is over our own limits would stop every later render. */
function requireReadable(text: string, file = 'stdout'): void {
  const [problem] = readStream([{ name: file, text }]).manifests.flatMap((one) => one.problems());
  if (problem) throw new Failure(problem);
}
