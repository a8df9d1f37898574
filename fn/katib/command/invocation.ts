/**
 * Katib joins a command with spaces and hands it to a shell. Some commands depend on that and
 * others are broken by it; this tells which.
 */
import type { Config } from '../../config/config';
import { FILLED, isInert, isInertText, type Word } from './words';

/** How a command's items become a process. */
export type Invocation =
  /** Each argument is passed as written. */
  | { kind: 'exact' }
  /** Joined, it is one plain command, which a shell can give way to. */
  | { kind: 'words' }
  /** Joined, it is a script. Katib takes a literal leading `sh -c` or `bash -c` for its shell. */
  | { kind: 'script'; ownShell: 'sh' | 'bash' | undefined };

/** An argument that a shell will not pass as it is written. */
export interface Doubt {
  index: number;
  problem: string;
}

export const EXACT: Invocation = { kind: 'exact' };

const SHELL = /^(?:ba|da|a|z|k)?sh$/;
const SHELL_FLAG = /^-[a-z]*c[a-z]*$/;
const SCRIPT_FLAGS: [program: RegExp, flag: RegExp][] = [
  [SHELL, SHELL_FLAG],
  [/^(?:python|pypy)[\d.]*$/, /^-[A-Za-z]*c$/],
  [/^(?:perl|ruby|node|Rscript|julia)$/, /^-[a-z]*e$/],
];
const SHELL_ONLY_START =
  /^\s*(?:\w+=|(?:[.:!{]|cd|source|export|set|unset|exec|eval|command|time|trap|ulimit|umask|if|for|while|until|case)(?:\s|$))/;
const POSITIONAL = /\$\{?[\d@*]/;
const CONTROL = /[;&|<>()`#\n]/;

const baseName = (program: string) => program.slice(program.lastIndexOf('/') + 1);

/** The shell that Katib keeps, which it does only for a literal leading `sh -c` or `bash -c`. */
export function ownShellOf(program?: string, flag?: string): 'sh' | 'bash' | undefined {
  return flag === '-c' && (program === 'sh' || program === 'bash') ? program : undefined;
}

export function invocationOf(words: readonly Word[], mode: Config['arguments']): Invocation {
  const [program, flag, script = '', next = ''] = words.map(({ text }) => text);
  const ownShell = ownShellOf(program, flag);
  if (mode === 'exact') return EXACT;
  if (ownShell) {
    // One script runs the same under both readings, and only ours survives how it ends.
    const isExact = words.length <= 3 || (mode === 'auto' && takesArguments(script, next));
    return isExact ? EXACT : { kind: 'script', ownShell };
  }
  const needsShell = SHELL_ONLY_START.test(program ?? '');
  if (!needsShell && words.every(isInert) && mode === 'auto') return EXACT;
  if (!needsShell && mode === 'auto' && unquotedScript(words) !== undefined) return EXACT;
  const isScript =
    needsShell ||
    words.some(({ text, values }) => [text, ...values].some((part) => CONTROL.test(part)));
  return isScript ? { kind: 'script', ownShell } : { kind: 'words' };
}

/** Whether a shell script reads the items after it, the first of which is by custom its name and no flag. */
function takesArguments(script: string, first: string): boolean {
  const active = script.replace(
    /\\.|'[^']*'|("(?:[^"\\]|\\.)*")/gs,
    (_, quoted: string | undefined) => quoted?.replace(/\\./gs, '') ?? '',
  );
  const definesFunction = /\(\s*\)\s*\{|\bfunction\s/.test(active);
  return POSITIONAL.test(active) && !definesFunction && !/^-+\w/.test(first);
}

/** The index of a script given to an interpreter, unless it is one word or already quoted for Katib. */
function unquotedScript(words: readonly Word[]): number | undefined {
  const texts = words.map(({ text }) => text);
  for (const [start, program] of texts.entries()) {
    const flag = SCRIPT_FLAGS.find(([name]) => name.test(baseName(program)))?.[1];
    if (!flag) continue;
    let index = start + 1;
    while (
      /^(?:[-+].*|pipefail|errexit|nounset|xtrace)$/.test(texts[index] ?? '') &&
      !flag.test(texts[index] ?? '')
    )
      index++;
    if (!flag.test(texts[index] ?? '')) continue;
    index += texts[index + 1] === '--' ? 2 : 1;
    const script = texts[index];
    if (script === undefined || isInertText(script)) continue;
    const isQuoted = [script, texts.slice(index).join(' ')].some((text) =>
      /^(?:'[^']*'|"(?:[^"\\]|\\.)*")$/s.test(text.trim()),
    );
    if (!isQuoted) return index;
  }
  return undefined;
}

const withoutQuoted = (text: string) => text.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs, '');

/** The first place where a reading is probably not what the author meant. */
export function doubtAbout(words: readonly Word[], invocation: Invocation): Doubt | undefined {
  if (invocation.kind === 'exact') return unreadArgument(words);
  const script =
    invocation.kind === 'script' && invocation.ownShell ? undefined : unquotedScript(words);
  if (script !== undefined) return { index: script, problem: 'will take this script apart' };
  // The first string is where people write a whole command line on purpose.
  const first = invocation.kind === 'script' && invocation.ownShell ? 2 : 0;
  const joined = words.map(({ text }) => text.replace(/(^|\s)#.*/g, '')).join(' ');
  for (const [index, word] of words.entries()) {
    const bare = withoutQuoted(word.text);
    const hasOpenQuote = /['"]/.test(bare);
    if (hasOpenQuote && /['"]/.test(withoutQuoted(joined)))
      return { index, problem: 'will fail on this unmatched quote' };
    if (hasOpenQuote) return undefined;
    const problem =
      valueProblem(word, bare) ?? (index > first ? textProblem(word.text, bare) : undefined);
    if (problem !== undefined) return { index, problem };
  }
  return undefined;
}

/** After `/bin/sh -c SCRIPT`, further items are the script's `$0`, `$1`... and no part of its text. */
function unreadArgument(words: readonly Word[]): Doubt | undefined {
  const [program = '', flag = '', script = '', next] = words.map(({ text }) => text);
  const isShellScript =
    SHELL.test(baseName(program)) && SHELL_FLAG.test(flag) && !script.startsWith('-');
  if (!isShellScript || next === undefined || POSITIONAL.test(script)) return undefined;
  return {
    index: 3,
    problem: 'will lose this argument: it follows a script that never reads "$@"',
  };
}

function valueProblem({ values }: Word, bare: string): string | undefined {
  const value = bare.includes(FILLED)
    ? values.find((candidate) => /[\s;&|<>()$`'"\\]|^$/.test(candidate))
    : undefined;
  return value === undefined
    ? undefined
    : `will parse the parameter value ${JSON.stringify(value)}`;
}

function textProblem(text: string, bare: string): string | undefined {
  if (text === '') return 'will drop this empty argument';
  if (text.startsWith('#')) return 'will take this and all after it for a comment';
  if (/\\\w/.test(text.replace(/'[^']*'|"[^"]*"/g, '')))
    return 'will strip the backslash from this argument';
  if (/[{[]\s*["']/.test(text) && /[{[]/.test(bare))
    return 'will strip the quotes inside this argument';
  const literal = bare.replace(/\$\([^()]*\)/g, '');
  if (/[()]/.test(literal)) return 'will fail on the parentheses in this argument';
  if (/^(?:&&|\|\|?|;|\d?>|<)/.test(literal)) return undefined;
  if (/[;&|<>]./.test(literal)) return 'will take part of this argument for an operator';
  const isFlagAndValue = /^--?[\w-]+ \S*$/.test(literal);
  return /\s/.test(literal.trim()) && !isFlagAndValue
    ? 'will split this argument at its spaces'
    : undefined;
}
