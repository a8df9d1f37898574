import { parseArgs } from 'node:util';
import type { Setting } from '../config/settings';
import { messageOf } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import { LAYOUTS, type Layout } from './output/layouts';
import { type Format, FORMATS } from './report';

/** A mistake on the command line, as opposed to one in the input. */
export class UsageError extends Error {}

export const OPTIONS = {
  config: { type: 'string' },
  set: { type: 'string', multiple: true },
  exclude: { type: 'string', multiple: true },
  'allow-empty': { type: 'boolean' },
  diff: { type: 'boolean' },
  output: { type: 'string', short: 'o' },
  layout: { type: 'string' },
  format: { type: 'string' },
  against: { type: 'string', multiple: true },
  context: { type: 'string', multiple: true },
  keep: { type: 'string', multiple: true },
  namespace: { type: 'string' },
  force: { type: 'boolean' },
  param: { type: 'string', multiple: true },
} as const;

export type Flag = keyof typeof OPTIONS;

/** Those of every command that reads manifests. */
export const INPUT_FLAGS: readonly Flag[] = [
  'config',
  'set',
  'exclude',
  'allow-empty',
  'context',
  'namespace',
];

export interface Arguments {
  positionals: string[];
  config: string | undefined;
  settings: Setting[];
  exclude: string[];
  allowEmpty: boolean;
  diff: boolean;
  output: string | undefined;
  layout: Layout;
  format: Format;
  against: string[];
  context: string[];
  keep: string[];
  namespace: string | undefined;
  force: boolean;
  params: Map<string, string>;
}

export function parseArguments(
  command: string,
  args: string[],
  allowed: readonly Flag[],
): Arguments {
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
  if (values.exclude?.includes('')) throw new UsageError('--exclude needs a glob');
  if (values.namespace === '') throw new UsageError('--namespace needs a name');
  const { against = [], context = [], keep = [] } = values;
  const paths = [
    ...(positionals.length > 0 ? positionals : ['-']),
    ...against,
    ...context,
    ...keep,
  ];
  if (
    paths.slice(positionals.length || 1).includes('-') &&
    paths.indexOf('-') < paths.lastIndexOf('-')
  )
    throw new UsageError('only one path can be stdin; name the manifests by their files');
  return {
    positionals,
    config: values.config,
    settings: (values.set ?? []).map(settingOf),
    exclude: values.exclude ?? [],
    allowEmpty: values['allow-empty'] ?? false,
    diff: values.diff ?? false,
    output: values.output,
    layout: oneOf('--layout', LAYOUTS, values.layout),
    format: oneOf('--format', FORMATS, values.format),
    against,
    context,
    keep,
    namespace: values.namespace,
    force: values.force ?? false,
    params: new Map((values.param ?? []).map((text) => pairOf('--param takes NAME=VALUE', text))),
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
function oneOf<T extends string>(
  flag: string,
  choices: readonly [T, ...T[]],
  given: string | undefined,
): T {
  const choice =
    given === undefined ? choices[0] : choices.find((candidate) => candidate === given);
  if (choice === undefined) throw new UsageError(`${flag} must be one of ${choices.join(', ')}`);
  return choice;
}
