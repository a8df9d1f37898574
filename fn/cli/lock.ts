/** The `lock` command. It prints a lock of the Experiments in its input, or with `-o` updates the lock in a file. */
import { dirname } from 'node:path';
import { Failure } from '../findings/finding';
import type { StoredResource } from '../krm/stored-resource';
import { objectsIn, readStream } from '../krm/stream';
import { readListing } from '../memory/given';
import { formatLock } from '../memory/lock';
import { updatedLock } from '../memory/lock/update';
import { resultOrError } from '../text/error';
import { type Arguments, parseArguments } from './arguments';
import { print, reportAndGetExitCode } from './commands';
import { manifestPaths, readContext, readPathsAsListing } from './input/command-line';
import { readPaths } from './input/inputs';
import { splitConflictedLock } from './input/locks';
import { readExistingLock, replaceLock } from './output/lock-file';
import { isTerminal, STDIN } from './streams';

export function lock(words: string[]): number {
  const args = parseArguments('lock', words, ['output', 'allow-empty', 'context']);
  const { positionals, output, 'allow-empty': allowEmpty } = args;
  // `lock --allow-empty` at a terminal makes a first, empty lock, and does not wait for stdin.
  const readsNothing = allowEmpty && positionals.length === 0 && isTerminal(STDIN);
  const listing = readPathsAsListing(readsNothing ? [] : manifestPaths(args));
  const inputs = listing.inputs.flatMap(splitConflictedLock);
  const updated = updatedLock({
    manifests: allowEmpty ? readStream(inputs).manifests : readListing({ ...listing, inputs }),
    replaced: output === undefined ? [] : readExistingLock(output),
    readSources: () => readSources(args),
  });
  const text = formatLock(updated.lock);
  requireReadable(text, output);
  if (output === undefined) print(text);
  else replaceLock(output, text, inputs);
  return reportAndGetExitCode(updated.findings);
}

/**
 * Reads the sources of Experiments that cannot be undone. Without `--context` they are looked for in the
 * lock's folder, since a lock usually lies beside the manifests. A source is recognised by its hash, so
 * other files in that folder do no harm.
 */
function readSources({ context, output }: Arguments): StoredResource[] {
  if (context.length > 0 || output === undefined) {
    return objectsIn(readContext(context).flatMap(splitConflictedLock));
  }
  return readPaths([dirname(output)]).flatMap((file) => {
    const objects = resultOrError(Failure, () => objectsIn([file]));
    return objects instanceof Failure ? [] : objects;
  });
}

/** Refuses a lock that is over the limits on input, because it would make every later render fail. */
function requireReadable(text: string, file = 'stdout'): void {
  const { manifests } = readStream([{ name: file, text }]);
  const [problem] = manifests.flatMap((manifest) => manifest.findParseErrors());
  if (problem) throw new Failure(problem);
}
