/** Reads all the files that a command line names, and turns its options into the pipeline's. */
import { relative } from 'node:path';
import { readConfigFile } from '../../config/load';
import { Failure, type Finding } from '../../findings/finding';
import type { Input } from '../../krm/stream';
import type { Listing } from '../../memory/given';
import type { StreamOptions } from '../../pipeline';
import { type Arguments, UsageError } from '../arguments';
import { isTerminal, STDIN } from '../streams';
import { readRenderedExperiments, withoutEarlierRenders } from './earlier-renders';
import { readInput, withReadErrors } from './files';
import { readPaths } from './inputs';
import { refuseEmptiedLocks } from './locks';

export function manifestPaths({ positionals }: Arguments): string[] {
  if (positionals.length > 0) return positionals;
  if (isTerminal(STDIN)) {
    throw new UsageError('Give a file or a folder, or pipe manifests to stdin.');
  }
  return ['-'];
}

export function readPathsAsListing(paths: readonly string[]): Listing {
  const name = paths.map((path) => (path === '-' ? 'stdin' : path)).join(', ');
  return { name, inputs: readPaths(paths) };
}

/**
 * A folder that needs a build (a chart or an overlay) is left out, unless `readsUnbuiltFolders` is set.
 * `options.inputFindings` has a finding for each folder that was left out.
 */
export function readFilesOfCommand(args: Arguments, { readsUnbuiltFolders = false } = {}) {
  const { exclude, output, against, context, keep, config, settings, namespace, force } = args;
  const buildFindings: Finding[] = [];
  const files = readPaths(manifestPaths(args), {
    exclude,
    reserved: [output, ...against, ...context, ...keep],
    onNeedsBuild: readsUnbuiltFolders ? undefined : (found) => buildFindings.push(found),
  });
  const { inputs, findings: earlierRenderFindings } = withoutEarlierRenders(
    files,
    args.positionals,
  );

  const renderedEarlier = output
    ? withReadErrors(output, () => readRenderedExperiments(output))
    : undefined;
  // `--keep` may name the output folder. Before the first render that has nothing to keep, which is no error.
  const isOutputWithNothingToKeep = (path: string) =>
    output && renderedEarlier?.length === 0 && relative(path, output) === '';
  const keepPaths = keep.filter((path) => !isOutputWithNothingToKeep(path));

  const options = {
    config: config === undefined ? undefined : readConfigFile(readInput(config)),
    settings,
    allowEmpty: args['allow-empty'],
    namespace,
    force,
    context: readContext(context),
    against: against.map((path) => readPathsAsListing([path])),
    keep: keepPaths.map((path) => readPathsAsListing([path])),
    output: renderedEarlier,
    inputFindings: [...buildFindings, ...earlierRenderFindings],
  } satisfies StreamOptions;
  refuseEmptiedLocks([...inputs, ...options.context]);
  return { inputs, options };
}

/** Reads `--context`. A folder there that needs a build is an error. */
export function readContext(paths: readonly string[]): Input[] {
  return readPaths(paths, { onNeedsBuild: refuse });
}

function refuse(found: Finding): never {
  throw new Failure(found);
}
