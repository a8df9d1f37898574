/**
 * Which part of a script's output Katib collects. Katib's webhook appends ` 1>FILE 2>&1 && echo ...`
 * to the text of the script. That redirect applies to the last command alone, so of `prepare; fit`
 * only the output of `fit` is collected.
 */
import { type Invocation, ownShellOf } from './invocation';
import { VALUE_MARKER, type Word } from './words';

/**
 * Has a command run as script text, so that a redirect can be appended to it as Katib does.
 * Undefined if a redirect of the whole command collects the same output.
 */
export function invocationForAppendedRedirect(
  words: readonly Word[],
  invocation: Invocation,
): Invocation | undefined {
  const texts = words.map(({ text }) => text);
  const ownShell = ownShellOf(texts[0], texts[1]);
  const isScript = invocation.kind === 'script' || (ownShell !== undefined && texts.length === 3);
  if (!isScript) return undefined;
  const script = texts.slice(ownShell ? 2 : 0).join(' ');
  return appendedRedirectDiffers(script) ? { kind: 'script', ownShell } : undefined;
}

/** An escaped character, a quoted string or a command substitution. */
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|\$\([^()]*\)/gs;
/** A redirect to another file descriptor, such as `2>&1`. */
const DESCRIPTOR_REDIRECT = /\d?>&\d/g;
const COMMAND_SEPARATOR = /&&|\|\||[;\n]|&(?!>)/;
/** An empty command, a comment, an assignment, or a command that normally prints nothing. */
const SILENT_COMMAND =
  /^\s*(?:$|#|\w+=\S*\s*$|(?:cd|export|set|unset|ulimit|umask|mkdir|sleep|cp|mv|rm|touch|sync|true|exit)(?:\s|$))/;
/** An `echo` of fixed text that has no digit, such as `echo done`. */
const ECHO_WITHOUT_VALUE = new RegExp(`^\\s*echo\\b[^$\`\\d|${VALUE_MARKER}]*$`);
const OPENS_BLOCK = /^\s*(?:[({]|(?:for|while|until|if|case)\s)/;
const CLOSES_BLOCK = /(?:[)}]|\b(?:done|fi|esac))\s*$/;

/**
 * Whether Katib's appended redirect collects other output than a redirect of the whole script would.
 * It does if it leaves out earlier commands, or overrides a redirect that the last command has.
 *
 * The answer is false if the last command can print no metric. Under stock Katib such a trial has no
 * metrics at all, so collecting the whole output changes no trial that works.
 */
export function appendedRedirectDiffers(script: string): boolean {
  if (endPrintsNoMetric(script)) return false;
  const commands = splitCommands(script);
  const last = commands.pop() ?? '';
  const endOfPipeline = last.slice(last.lastIndexOf('|') + 1);
  if (endOfPipeline.includes('>')) return true;
  const firstThatPrints = commands.find((command) => !SILENT_COMMAND.test(command));
  if (firstThatPrints === undefined) return false;
  // A redirect after `done` or `}` applies to the whole block.
  const isOneBlock = OPENS_BLOCK.test(firstThatPrints) && CLOSES_BLOCK.test(last);
  return !isOneBlock;
}

/**
 * Whether the way a script ends defeats the text that Katib appends. Katib appends a redirect only
 * if it `collectsOutput`. Otherwise its text starts with an operator, which fails to parse after a
 * final separator.
 */
export function endDefeatsAppendedText(script: string, collectsOutput: boolean): boolean {
  return collectsOutput ? endPrintsNoMetric(script) : lastCommandOf(script).trim() === '';
}

/** Whether an appended redirect would become part of a comment, or apply to a command that prints no metric. */
function endPrintsNoMetric(script: string): boolean {
  const last = lastCommandOf(script);
  const endsInComment = /\s#/.test(last);
  const lastAsWritten = script.slice(-last.length);
  return SILENT_COMMAND.test(last) || endsInComment || ECHO_WITHOUT_VALUE.test(lastAsWritten);
}

function lastCommandOf(script: string): string {
  return splitCommands(script).at(-1) ?? '';
}

/** The commands of a script. Quoted text and redirects such as `2>&1` are replaced by as many underscores. */
function splitCommands(script: string): string[] {
  const blank = (text: string) => '_'.repeat(text.length);
  return script.replace(QUOTED, blank).replace(DESCRIPTOR_REDIRECT, blank).split(COMMAND_SEPARATOR);
}
