import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { Setting } from '../config/settings';
import { messageOf } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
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

/** Those of every command that reads manifests. */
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
  const known = allowed.map((flag) => `--${flag}`);
  for (const token of parseArgs({ args, options: OPTIONS, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option' || known.includes(`--${token.name}`)) continue;
    throw new UsageError(
      `${command} has no option ${token.rawName}${token.name in OPTIONS ? '' : didYouMean(token.rawName, known)}`,
    );
  }
  const { values, positionals } = strictly(args);
  if (values.layout !== undefined && values.output === undefined)
    throw new UsageError('--layout needs -o DIR');
  if (values.diff && values.output !== undefined)
    throw new UsageError('--diff writes no files, so it cannot go with -o');
  if (values.output === '') throw new UsageError('-o needs a path');
  if (values.exclude.includes('')) throw new UsageError('--exclude needs a glob');
  if (values.namespace === '') throw new UsageError('--namespace needs a name');
  const others = [...values.against, ...values.context, ...values.keep];
  const fromStdin = others.filter((path) => path === '-').length;
  if (fromStdin > (positionals.length === 0 || positionals.includes('-') ? 0 : 1))
    throw new UsageError('only one path can be stdin; name the manifests by their files');
  return {
    ...values,
    positionals,
    settings: values.set.map(settingOf),
    layout: oneOf('--layout', LAYOUTS, values.layout),
    format: oneOf('--format', FORMATS, values.format),
    params: new Map(values.param.map((text) => pairOf('--param takes NAME=VALUE', text))),
  };
}

function strictly(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new UsageError(messageOf(error).split('\n')[0]);
  }
}

function settingOf(text: string): Setting {
  const [key, value] = pairOf('--set takes KEY=VALUE', text);
  return { key, value, place: { file: '--set' } };
}

function pairOf(usage: string, text: string): [string, string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new UsageError(`${usage}, not "${text}"`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

/** The first choice is the default. */
function oneOf<T extends string>(flag: string, choices: readonly T[], given?: string): T {
  const choice = choices.find((candidate) => candidate === (given ?? choices[0]));
  if (choice === undefined) throw new UsageError(`${flag} must be one of ${choices.join(', ')}`);
  return choice;
}
