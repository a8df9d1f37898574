/** The executable's entry point. It picks the command, and turns any error into a message and an exit code. */
import { statSync } from 'node:fs';
import { version } from '../../package.json';
import { findConfigObject } from '../config/load';
import { findingFromError } from '../findings/finding';
import { didYouMean } from '../findings/did-you-mean';
import type { StoredResource } from '../krm/stored-resource';
import { readStream } from '../krm/stream';
import { UsageError } from './arguments';
import {
  check,
  explain,
  policy,
  preview,
  print,
  render,
  reportAndGetExitCode,
  runKrmFunction,
  runLegacyPlugin,
} from './commands';
import { HELP } from './help';
import { lock } from './lock';
import { escapeControlCharacters } from './report';
import { readInput } from './input/files';
import { STDERR, writeAll } from './streams';

const COMMANDS = new Map<string, (words: string[]) => number>([
  ['render', (words) => render(words, 'render')],
  ['revert', (words) => render(words, 'revert')],
  ['check', check],
  ['preview', preview],
  ['policy', policy],
  ['lock', lock],
  ['explain', explain],
]);

function dispatch([first, ...rest]: string[]): number {
  if (first === undefined) return runKrmFunction();
  const asksForHelp =
    first === 'help' || [first, ...rest].some((word) => word === '--help' || word === '-h');
  if (asksForHelp) {
    print(HELP);
    return 0;
  }
  if (first === '--version') {
    print(`${version}\n`);
    return 0;
  }
  const command = COMMANDS.get(first);
  if (command) return command(rest);

  // kustomize gives a legacy plugin one argument, which is the path of its config.
  const stats = statSync(first, { throwIfNoEntry: false });
  if (!stats) {
    const suggestion = didYouMean(first, [...COMMANDS.keys()]);
    throw new UsageError(`There is no command "${first}"${suggestion || '.'}`);
  }
  const config = stats.isFile() && rest.length === 0 ? readPluginConfig(first) : undefined;
  if (!config) throw new UsageError(`To hydrate ${first}, run: katib-hydrate render ${first}`);
  return runLegacyPlugin(config);
}

/** Gives the KatibHydrate object in a file, or undefined if the file has none or has other documents too. */
function readPluginConfig(file: string): StoredResource | undefined {
  const { manifests } = readStream([readInput(file)]);
  const config = findConfigObject(manifests.flatMap(({ resources }) => resources));
  return manifests.length === 1 ? config : undefined;
}

function main(words: string[]): number {
  try {
    return dispatch(words);
  } catch (error) {
    if (!(error instanceof UsageError)) return reportAndGetExitCode([findingFromError(error)]);
    writeAll(
      STDERR,
      `katib-hydrate: ${escapeControlCharacters(error.message)}\nTry katib-hydrate --help.\n`,
    );
    return 2;
  }
}

process.exitCode = main(process.argv.slice(2));
