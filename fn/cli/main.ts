import { statSync } from 'node:fs';
import { version } from '../../package.json';
import { configAmong } from '../config/load';
import { findingOf } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import { readStream } from '../krm/stream';
import { UsageError } from './arguments';
import {
  check,
  conclude,
  explain,
  krmFunction,
  legacyPlugin,
  policy,
  preview,
  print,
  render,
} from './commands';
import { HELP } from './help';
import { lock } from './lock';
import { printable } from './report';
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
  if (first === undefined) return krmFunction();
  const asksForHelp =
    first === 'help' || [first, ...rest].some((word) => word === '--help' || word === '-h');
  if (asksForHelp || first === '--version') {
    print(asksForHelp ? HELP : `${version}\n`);
    return 0;
  }
  const command = COMMANDS.get(first);
  if (command) return command(rest);

  const stats = statSync(first, { throwIfNoEntry: false });
  if (!stats)
    throw new UsageError(
      `there is no command "${first}"${didYouMean(first, [...COMMANDS.keys()])}`,
    );
  const manifests =
    stats.isFile() && rest.length === 0 ? readStream([readInput(first)]).manifests : [];
  const config = configAmong(manifests.flatMap(({ resources }) => resources));
  if (!config || manifests.length > 1)
    throw new UsageError(`to hydrate ${first}, run: katib-hydrate render ${first}`);
  return legacyPlugin(config);
}

function main(words: string[]): number {
  try {
    return dispatch(words);
  } catch (error) {
    if (!(error instanceof UsageError)) return conclude([findingOf(error)]);
    writeAll(STDERR, `katib-hydrate: ${printable(error.message)}\nTry: katib-hydrate --help\n`);
    return 2;
  }
}

process.exitCode = main(process.argv.slice(2));
