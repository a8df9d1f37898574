/** Go's regular expressions. The engine is large, so it is loaded only when there is a pattern to judge. */
import type * as Engine from 're2js';
import { messageOf } from '../../findings/finding';
import { memoize } from '../../text/memoize';

/** An escape, a quotation, a class, the start of a group, or its end. */
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\((?:\?P?<\w+>|\?)?|\)/gs;

/** The compiled pattern, or why Go refuses it. */
const compiled = memoize((pattern): Engine.RE2JS | string => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { RE2JS } = require('re2js') as typeof Engine;
  try {
    // Go lets groups share a name, and the engine does not.
    return RE2JS.compile(pattern.replace(TOKEN, (token) => (/^\(.+>$/.test(token) ? '(' : token)));
  } catch (error) {
    return messageOf(error).replace('error parsing regexp: ', '');
  }
});

export function syntaxError(pattern: string): string | undefined {
  const result = compiled(pattern);
  return typeof result === 'string' ? result : undefined;
}

export function groupCount(pattern: string): number {
  const result = compiled(pattern);
  return typeof result === 'string' ? 0 : result.groupCount();
}

/** False only if the first group of a valid pattern can never capture the text, give or take white space. */
export function mayCapture(pattern: string, text: string): boolean {
  const group = groupOf(pattern, 1)?.text;
  // What these mean depends on the text around the group.
  if (group === undefined || group.includes('\\B')) return true;
  const flags = /\(\?[msU]*i/.test(pattern) ? '(?i)' : '';
  const result = compiled(flags + group);
  const margins = ['', ' ', '\t'];
  return (
    typeof result === 'string' ||
    margins.some((before) => margins.some((after) => result.matches(before + text + after)))
  );
}

/** The pattern with another second group, if its own takes only the start of a value, and what it takes. */
export function cutShort(
  pattern: string,
  value: string,
  better: string,
): { taken: string; mended: string } | undefined {
  const group = groupOf(pattern, 2);
  const result = group && compiled(group.text + group.after);
  if (!group || !result || typeof result === 'string') return undefined;
  const matcher = result.matcher(value);
  const taken = matcher.lookingAt() ? matcher.group(1) : null;
  if (!taken || taken === value) return undefined;
  return { taken, mended: group.before + better + group.after };
}

/** A capturing group, counted from 1, and the text on each side of it. */
function groupOf(pattern: string, wanted: number) {
  let start = 0;
  let depth = 0;
  let count = 0;
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    if (depth === 0) {
      if (token.startsWith('(') && token !== '(?' && ++count === wanted)
        [start, depth] = [index, 1];
    } else if (token.startsWith('(')) depth++;
    else if (token === ')' && --depth === 0) {
      const before = pattern.slice(0, start);
      const after = pattern.slice(index + 1);
      return { before, text: pattern.slice(start, index + 1), after };
    }
  }
  return undefined;
}
