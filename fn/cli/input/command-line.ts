/** Reads all that a command line names. */
import { relative } from 'node:path';
import { configIn } from '../../config/load';
import { Failure, type Finding } from '../../findings/finding';
import type { Input } from '../../krm/stream';
import type { Listing } from '../../memory/given';
import type { StreamOptions } from '../../pipeline';
import { type Arguments, UsageError } from '../arguments';
import { isTerminal, STDIN } from '../streams';
import { experimentsWrittenTo, withoutEarlierRenders } from './earlier-renders';
import { reading, readInput } from './files';
import { readPaths } from './inputs';
import { refuseEmptiedLocks } from './locks';

export function manifestPaths({ positionals }: Arguments): string[] {
  if (positionals.length > 0) return positionals;
  if (isTerminal(STDIN)) throw new UsageError('give a file or a folder, or pipe manifests in');
  return ['-'];
}

export function listingOf(...paths: string[]): Listing {
  const name = paths.map((path) => (path === '-' ? 'stdin' : path)).join(', ');
  return { name, inputs: readPaths(paths) };
}

/** `inputFindings` tells of the folders that were passed over. Only `revert` takes a built one as it is. */
export function readArguments(args: Arguments, readsBuilt = false) {
  const { exclude, output, against, context, keep, config, settings, namespace, force } = args;
  const built: Finding[] = [];
  const { inputs, findings } = withoutEarlierRenders(
    readPaths(manifestPaths(args), {
      exclude,
      reserved: [output, ...against, ...context, ...keep],
      onBuilt: readsBuilt ? undefined : (found) => built.push(found),
    }),
    args.positionals,
  );
  const written = output ? reading(output, () => experimentsWrittenTo(output)) : undefined;
  // The first render into a folder has nothing to keep.
  const isFirst = (path: string) =>
    output && written?.length === 0 && relative(path, output) === '';
  const options = {
    config: config === undefined ? undefined : configIn(readInput(config)),
    settings,
    allowEmpty: args['allow-empty'],
    namespace,
    force,
    context: readContext(context),
    against: against.map((path) => listingOf(path)),
    keep: keep.filter((path) => !isFirst(path)).map((path) => listingOf(path)),
    output: written,
    inputFindings: [...built, ...findings],
  } satisfies StreamOptions;
  refuseEmptiedLocks([...inputs, ...options.context]);
  return { inputs, options };
}

export function readContext(paths: readonly string[]): Input[] {
  return readPaths(paths, { onBuilt: refuse });
}

function refuse(found: Finding): never {
  throw new Failure(found);
}
