/** Katib appends its redirect to a script's text, so it collects the output of the last command alone. */
import { type Invocation, ownShellOf } from './invocation';
import { FILLED, type Word } from './words';

/** How to run a command so that Katib's redirect can be appended, where a redirect of the whole would differ. */
export function asLastCommandScript(
  words: readonly Word[],
  invocation: Invocation,
): Invocation | undefined {
  const texts = words.map(({ text }) => text);
  const ownShell = ownShellOf(texts[0], texts[1]);
  const isScript = invocation.kind === 'script' || (ownShell !== undefined && texts.length === 3);
  return isScript && lastCommandDiffers(texts.slice(ownShell ? 2 : 0).join(' '))
    ? { kind: 'script', ownShell }
    : undefined;
}

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|\$\([^()]*\)/gs;
const SILENT =
  /^\s*(?:$|#|\w+=\S*\s*$|(?:cd|export|set|unset|ulimit|umask|mkdir|sleep|cp|mv|rm|touch|sync|true|exit)(?:\s|$))/;
const PRINTS_NO_VALUE = new RegExp(`^\\s*echo\\b[^$\`\\d|${FILLED}]*$`);
const OPENS_BLOCK = /^\s*(?:[({]|(?:for|while|until|if|case)\s)/;
const CLOSES_BLOCK = /(?:[)}]|\b(?:done|fi|esac))\s*$/;

/**
 * Whether Katib's redirect leaves out earlier commands, or overrides the last one's own. False where
 * the last can print no metric: no stock trial has any then, so all of the output may count.
 */
export function lastCommandDiffers(script: string): boolean {
  if (endSwallowsAppendedText(script, true)) return false;
  const commands = commandsOf(script);
  const last = commands.pop() ?? '';
  if (last.slice(last.lastIndexOf('|') + 1).includes('>')) return true;
  const first = commands.find((command) => !SILENT.test(command));
  return first !== undefined && !(OPENS_BLOCK.test(first) && CLOSES_BLOCK.test(last));
}

/** Whether what Katib appends fails to parse, becomes a comment, or redirects a command that prints no metric. */
export function endSwallowsAppendedText(script: string, collectsOutput: boolean): boolean {
  const last = commandsOf(script).at(-1) ?? '';
  if (!collectsOutput) return last.trim() === '';
  return SILENT.test(last) || /\s#/.test(last) || PRINTS_NO_VALUE.test(script.slice(-last.length));
}

/** With whatever is quoted blanked out. */
function commandsOf(script: string): string[] {
  const blank = (text: string) => '_'.repeat(text.length);
  const bare = script.replace(QUOTED, blank).replace(/\d?>&\d/g, blank);
  return bare.split(/&&|\|\||[;\n]|&(?!>)/);
}
