/**
 * Katib's webhook joins the items of the trainer's command with spaces, and runs the result with
 * `sh -c`. Some commands depend on that, and others are broken by it. This file chooses how a command
 * is run, and finds the arguments that will probably not arrive as their author meant.
 */
import type { Config } from '../../config/config';
import { isShellSafe, isShellSafeText, VALUE_MARKER, type Word } from './words';

/** How a command's items become a process. */
export type Invocation =
  /** Each argument is passed as written. */
  | { kind: 'exact' }
  /** The items are joined for a shell. They make one simple command, which the shell can `exec`. */
  | { kind: 'words' }
  /** The items are joined for a shell, and make a script. `ownShell` is set if they start with `sh -c` or `bash -c`. */
  | { kind: 'script'; ownShell: 'sh' | 'bash' | undefined };

/** An argument that a shell will not pass as it is written. */
export interface ArgumentProblem {
  index: number;
  /** What the shell will do, as the end of a sentence: "will drop this empty argument". */
  problem: string;
}

export const EXACT: Invocation = { kind: 'exact' };

const SHELL = /^(?:ba|da|a|z|k)?sh$/;
const SHELL_SCRIPT_FLAG = /^-[a-z]*c[a-z]*$/;
/** The programs that take a script as an argument, each with the flag that comes before the script. */
const INTERPRETERS = [
  { name: SHELL, scriptFlag: SHELL_SCRIPT_FLAG },
  { name: /^(?:python|pypy)[\d.]*$/, scriptFlag: /^-[A-Za-z]*c$/ },
  { name: /^(?:perl|ruby|node|Rscript|julia)$/, scriptFlag: /^-[a-z]*e$/ },
];
/** An interpreter's option, or the value of a shell's `-o`. */
const INTERPRETER_OPTION = /^(?:[-+].*|pipefail|errexit|nounset|xtrace)$/;
/** The start of a command that only a shell can run: an assignment, a builtin or a keyword. */
const SHELL_ONLY_START =
  /^\s*(?:\w+=|(?:[.:!{]|cd|source|export|set|unset|exec|eval|command|time|trap|ulimit|umask|if|for|while|until|case)(?:\s|$))/;
/** A script's use of its own arguments, such as `$1` or `$@`. */
const POSITIONAL_PARAMETER = /\$\{?[\d@*]/;
/** A character that makes a command line more than one simple command. */
const SCRIPT_SYNTAX = /[;&|<>()`#\n]/;
const ONE_QUOTED_STRING = /^(?:'[^']*'|"(?:[^"\\]|\\.)*")$/s;

const baseName = (program: string) => program.slice(program.lastIndexOf('/') + 1);

/**
 * The command's own shell, if Katib uses it in place of adding `sh -c`. Katib does so only for a
 * command that starts with exactly `sh -c` or `bash -c`, and not for `/bin/sh -c`.
 */
export function ownShellOf(program?: string, flag?: string): 'sh' | 'bash' | undefined {
  return flag === '-c' && (program === 'sh' || program === 'bash') ? program : undefined;
}

/**
 * Chooses how a command is run. `mode` is the `arguments` setting: `shell` joins the items as Katib
 * does, `exact` passes them as written, and `auto` passes them as written unless that could change
 * a trial that works under Katib.
 */
export function chooseInvocation(words: readonly Word[], mode: Config['arguments']): Invocation {
  if (mode === 'exact') return EXACT;
  const [program, flag, script = '', afterScript = ''] = words.map(({ text }) => text);
  const ownShell = ownShellOf(program, flag);
  if (ownShell) {
    // With nothing after the script there is nothing to join, so both ways run the same script. The
    // exact way appends no text to it, and so works however the script ends.
    if (words.length <= 3) return EXACT;
    if (mode === 'auto' && readsItsArguments(script, afterScript)) return EXACT;
    return { kind: 'script', ownShell };
  }
  if (SHELL_ONLY_START.test(program ?? '')) return { kind: 'script', ownShell };
  if (mode === 'auto') {
    const joiningChangesNothing = words.every(isShellSafe);
    if (joiningChangesNothing || findUnquotedScript(words) !== undefined) return EXACT;
  }
  return words.some(hasScriptSyntax) ? { kind: 'script', ownShell } : { kind: 'words' };
}

function hasScriptSyntax({ text, values }: Word): boolean {
  return SCRIPT_SYNTAX.test(text) || values.some((value) => SCRIPT_SYNTAX.test(value));
}

/** Whether the items after `sh -c SCRIPT` are meant as the script's arguments, and not as more of its text. */
function readsItsArguments(script: string, firstItem: string): boolean {
  // A shell expands nothing that is escaped or in single quotes, so those parts are dropped.
  const expandable = script.replace(
    /\\.|'[^']*'|("(?:[^"\\]|\\.)*")/gs,
    (_, doubleQuoted: string | undefined) => doubleQuoted?.replace(/\\./gs, '') ?? '',
  );
  // Inside a function, `$1` is the function's argument.
  const definesFunction = /\(\s*\)\s*\{|\bfunction\s/.test(expandable);
  // The first item becomes `$0`, which by custom is a name and never a flag.
  const startsWithFlag = /^-+\w/.test(firstItem);
  return POSITIONAL_PARAMETER.test(expandable) && !definesFunction && !startsWithFlag;
}

/**
 * The index of a script that joining would break, as in `python -c SCRIPT`. A script survives joining
 * if it is one plain word, or if its author has quoted it for Katib.
 */
function findUnquotedScript(words: readonly Word[]): number | undefined {
  const texts = words.map(({ text }) => text);
  for (const start of texts.keys()) {
    const index = findScriptArgument(texts, start);
    if (index === undefined) continue;
    const script = texts[index];
    if (script === undefined || isShellSafeText(script)) continue;
    // The quotes may open in this item and close in the last.
    const restOfLine = texts.slice(index).join(' ');
    const isQuoted = [script, restOfLine].some((text) => ONE_QUOTED_STRING.test(text.trim()));
    if (!isQuoted) return index;
  }
  return undefined;
}

/** If the item at `start` is an interpreter with a flag such as `-c`, the index at which its script belongs. */
function findScriptArgument(texts: readonly string[], start: number): number | undefined {
  const program = baseName(texts[start] ?? '');
  const interpreter = INTERPRETERS.find(({ name }) => name.test(program));
  if (!interpreter) return undefined;
  for (let index = start + 1; index < texts.length; index++) {
    const text = texts[index] ?? '';
    if (interpreter.scriptFlag.test(text)) return texts[index + 1] === '--' ? index + 2 : index + 1;
    if (!INTERPRETER_OPTION.test(text)) break;
  }
  return undefined;
}

const withoutQuoted = (text: string) => text.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs, '');
const withoutComments = (text: string) => text.replace(/(^|\s)#.*/g, '');
const hasQuote = (text: string) => /['"]/.test(text);

/** The first argument that, under an invocation, probably does not do what its author meant. */
export function findArgumentProblem(
  words: readonly Word[],
  invocation: Invocation,
): ArgumentProblem | undefined {
  if (invocation.kind === 'exact') return findUnreadArgument(words);
  const hasOwnShell = invocation.kind === 'script' && invocation.ownShell !== undefined;
  const scriptIndex = hasOwnShell ? undefined : findUnquotedScript(words);
  if (scriptIndex !== undefined) {
    return { index: scriptIndex, problem: 'will take this script apart' };
  }
  // People write a whole command line in the first string on purpose, so its text is not checked.
  const firstString = hasOwnShell ? 2 : 0;
  const joined = words.map(({ text }) => withoutComments(text)).join(' ');
  for (const [index, word] of words.entries()) {
    const unquoted = withoutQuoted(word.text);
    if (hasQuote(unquoted)) {
      // A quote that a later item closes shows that the author wrote the command to be joined.
      const isClosedLater = !hasQuote(withoutQuoted(joined));
      return isClosedLater ? undefined : { index, problem: 'will fail on this unmatched quote' };
    }
    const problem =
      findValueProblem(word, unquoted) ??
      (index > firstString ? findTextProblem(word.text, unquoted) : undefined);
    if (problem !== undefined) return { index, problem };
  }
  return undefined;
}

/**
 * The items after `/bin/sh -c SCRIPT` become the script's `$0`, `$1` and so on. They are no part of
 * its text, so they are lost if the script never reads them.
 */
function findUnreadArgument(words: readonly Word[]): ArgumentProblem | undefined {
  const [program = '', flag = '', script = '', afterScript] = words.map(({ text }) => text);
  const isShellScript =
    SHELL.test(baseName(program)) && SHELL_SCRIPT_FLAG.test(flag) && !script.startsWith('-');
  if (!isShellScript || afterScript === undefined) return undefined;
  if (POSITIONAL_PARAMETER.test(script)) return undefined;
  return {
    index: 3,
    problem: 'will lose this argument: it follows a script that never reads "$@"',
  };
}

/** Finds a parameter value that is empty or has shell syntax, and that is filled in outside quotes. */
function findValueProblem({ values }: Word, unquoted: string): string | undefined {
  if (!unquoted.includes(VALUE_MARKER)) return undefined;
  const value = values.find((candidate) => /[\s;&|<>()$`'"\\]|^$/.test(candidate));
  if (value === undefined) return undefined;
  return `will parse the parameter value ${JSON.stringify(value)}`;
}

/** How a shell will damage an argument. `unquoted` is the argument without its quoted and escaped parts. */
function findTextProblem(text: string, unquoted: string): string | undefined {
  if (text === '') return 'will drop this empty argument';
  if (text.startsWith('#')) return 'will take this and all after it for a comment';
  const hasBareBackslash = /\\\w/.test(text.replace(/'[^']*'|"[^"]*"/g, ''));
  if (hasBareBackslash) return 'will strip the backslash from this argument';
  const isUnquotedJson = /[{[]\s*["']/.test(text) && /[{[]/.test(unquoted);
  if (isUnquotedJson) return 'will strip the quotes inside this argument';

  // A command substitution, and an operator at the start of an item, are meant for the shell.
  const literal = unquoted.replace(/\$\([^()]*\)/g, '');
  if (/[()]/.test(literal)) return 'will fail on the parentheses in this argument';
  const startsWithOperator = /^(?:&&|\|\|?|;|\d?>|<)/.test(literal);
  if (startsWithOperator) return undefined;
  if (/[;&|<>]./.test(literal)) return 'will take part of this argument for an operator';
  const isFlagAndValue = /^--?[\w-]+ \S*$/.test(literal);
  if (/\s/.test(literal.trim()) && !isFlagAndValue) return 'will split this argument at its spaces';
  return undefined;
}
