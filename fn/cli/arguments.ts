/** Parses and checks the options of a command. */
import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { Setting } from '../config/settings';
import { errorMessage } from '../findings/finding';
import { didYouMean } from '../findings/did-you-mean';
import { LAYOUTS } from './output/layouts';
import { FORMATS } from './report';

/** A mistake on the command line, as opposed to one in the input. */
export class UsageError extends Error {}

export const OPTIONS = {
  config: { type: 'string' },
  set: { type: 'string', multiple: true, default: [] },
  exclude: { type: 'string', multiple: true, default: [] },
  'allow-empty': { type: 'boolean', default: false },
  diff: { type: 'boolean', default: false },
  output: { type: 'string', short: 'o' },
  layout: { type: 'string' },
  format: { type: 'string' },
  against: { type: 'string', multiple: true, default: [] },
  context: { type: 'string', multiple: true, default: [] },
  keep: { type: 'string', multiple: true, default: [] },
  namespace: { type: 'string' },
  force: { type: 'boolean', default: false },
  param: { type: 'string', multiple: true, default: [] },
} satisfies ParseArgsConfig['options'];

type Flag = keyof typeof OPTIONS;

/** The options of every command that reads manifests. */
export const INPUT_FLAGS: readonly Flag[] = [
  'config',
  'set',
  'exclude',
  'allow-empty',
  'context',
  'namespace',
  'keep',
];

export type Arguments = ReturnType<typeof parseArguments>;

export function parseArguments(command: string, args: string[], allowed: readonly Flag[]) {
  refuseUnknownOptions(command, args, allowed);
  const { values, positionals } = parseOrThrowUsageError(args);

  if (values.layout !== undefined && values.output === undefined) {
    throw new UsageError('--layout works only together with -o DIR.');
  }
  if (values.diff && values.output !== undefined) {
    throw new UsageError('--diff writes no files, so it cannot be used with -o.');
  }
  if (values.output === '') throw new UsageError('-o needs a path.');
  if (values.exclude.includes('')) throw new UsageError('--exclude needs a glob.');
  if (values.namespace === '') throw new UsageError('--namespace needs a name.');

  const manifestsUseStdin = positionals.length === 0 || positionals.includes('-');
  const optionPaths = [...values.against, ...values.context, ...values.keep];
  const stdinUses = optionPaths.filter((path) => path === '-').length + (manifestsUseStdin ? 1 : 0);
  if (stdinUses > 1) {
    throw new UsageError(
      'Only one input can come from stdin. The manifests are read from stdin too, unless you name their files.',
    );
  }

  return {
    ...values,
    positionals,
    settings: values.set.map(parseSetting),
    layout: parseChoice('--layout', LAYOUTS, values.layout),
    format: parseChoice('--format', FORMATS, values.format),
    params: new Map(values.param.map((text) => splitAtEquals(text, '--param takes NAME=VALUE'))),
  };
}

function refuseUnknownOptions(command: string, args: string[], allowed: readonly Flag[]): void {
  const known = allowed.map((flag) => `--${flag}`);
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option' || known.includes(`--${token.name}`)) continue;
    // An option of another command is not a misspelling, so it gets no suggestion.
    const suggestion = token.name in OPTIONS ? '' : didYouMean(token.rawName, known);
    throw new UsageError(
      `The ${command} command has no option ${token.rawName}${suggestion || '.'}`,
    );
  }
}

function parseOrThrowUsageError(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const [firstLine] = errorMessage(error).split('\n');
    throw new UsageError(firstLine);
  }
}

function parseSetting(text: string): Setting {
  const [key, value] = splitAtEquals(text, '--set takes KEY=VALUE');
  return { key, value, place: { file: '--set' } };
}

function splitAtEquals(text: string, usage: string): [key: string, value: string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new UsageError(`${usage}, not "${text}".`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

/** The first choice is the default. */
function parseChoice<T extends string>(flag: string, choices: readonly T[], given?: string): T {
  const choice = choices.find((candidate) => candidate === (given ?? choices[0]));
  if (choice === undefined) throw new UsageError(`${flag} must be one of ${choices.join(', ')}.`);
  return choice;
}
