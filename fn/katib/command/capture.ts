/** Katib appends its redirect to a script's text, so it collects the output of the last command alone. */
import { type Invocation, ownShellOf } from './invocation';
import type { Word } from './words';

/** The text of a command that is a shell script to Katib, and how to run it as one. */
export function scriptIn(
  words: readonly Word[],
  invocation: Invocation,
): { text: string; invocation: Invocation } | undefined {
  const texts = words.map(({ text }) => text);
  const ownShell = ownShellOf(texts[0], texts[1]);
  if (invocation.kind !== 'script' && !(ownShell && texts.length === 3)) return undefined;
  return {
    text: texts.slice(ownShell ? 2 : 0).join(' '),
    invocation: { kind: 'script', ownShell },
  };
}

const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|\$\([^()]*\)/gs;
const SILENT = /^\s*(?:$|#|\w+=\S*\s*$|(?:cd|export|set|unset|ulimit|umask|mkdir|sleep)\b)/;
const OPENS_BLOCK = /^\s*(?:[({]|(?:for|while|until|if|case)\s)/;
const CLOSES_BLOCK = /(?:[)}]|\b(?:done|fi|esac))\s*$/;

/**
 * What Katib's redirect makes of a script.
 * - `all`: no less than a redirect of the whole; or nothing, where no stock trial can have metrics.
 * - `last`: it leaves out earlier commands.
 * - `redirected`: it overrides the last command's own redirect.
 */
export function captureOf(script: string): 'all' | 'last' | 'redirected' {
  const bare = script.replace(QUOTED, '_').replace(/\d?>&\d/g, '');
  const commands = bare.split(/&&|\|\||[;\n]|&(?!>)/);
  const last = commands.pop() ?? '';
  if (last.trim() === '' || /(?:^|\s)#/.test(last)) return 'all';
  if (last.slice(last.lastIndexOf('|') + 1).includes('>')) return 'redirected';
  const first = commands.find((command) => !SILENT.test(command));
  return first === undefined || (OPENS_BLOCK.test(first) && CLOSES_BLOCK.test(last))
    ? 'all'
    : 'last';
}
