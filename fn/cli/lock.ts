/** The `lock` command. */
import { Failure } from '../findings/finding';
import { objectsIn, readStream } from '../krm/stream';
import { manifestsOf } from '../memory/given';
import { lockText } from '../memory/lock';
import { updatedLock } from '../memory/lock/update';
import { parseArguments } from './arguments';
import { conclude, print } from './commands';
import { listingOf, manifestPaths, readContext } from './input/command-line';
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
    context: objectsIn(readContext(args.context).flatMap(sidesOfLock)),
  });
  const text = lockText(updated.lock);
  requireReadable(text, output);
  if (output === undefined) print(text);
  else replaceLock(output, text, inputs);
  return conclude(updated.findings);
}

/** A lock that is over our own limits would stop every later render. */
function requireReadable(text: string, file = 'stdout'): void {
  const [problem] = readStream([{ name: file, text }]).manifests.flatMap((one) => one.problems());
  if (problem) throw new Failure(problem);
}
