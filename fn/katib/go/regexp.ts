/**
 * Go's regular expressions, in which a collector's filters are written. The engine is large, so it
 * is loaded only when there is a pattern to check.
 */
import type * as Engine from 're2js';
import { errorMessage } from '../../findings/finding';
import { memoize } from '../../text/memoize';

/** A `\Q...\E` quotation, an escape, a character class, the start of a group, or the end of a group. */
const TOKEN =
  /\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\((?:\?P?<\w+>|\?)?|\)/gs;

const NAMED_GROUP_START = /^\(.+>$/;

/** Returns the compiled pattern, or the reason why Go refuses it. */
const compile = memoize((pattern): Engine.RE2JS | string => {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { RE2JS } = require('re2js') as typeof Engine;
  // Go lets groups share a name and the engine does not, so the names are taken out.
  const unnamed = pattern.replace(TOKEN, (token) => (NAMED_GROUP_START.test(token) ? '(' : token));
  try {
    return RE2JS.compile(unnamed);
  } catch (error) {
    return errorMessage(error).replace('error parsing regexp: ', '');
  }
});

/** Why Go refuses a pattern, or undefined if the pattern is valid. */
export function syntaxError(pattern: string): string | undefined {
  const compiled = compile(pattern);
  return typeof compiled === 'string' ? compiled : undefined;
}

/** The number of capturing groups in a pattern. An invalid pattern has none. */
export function groupCount(pattern: string): number {
  const compiled = compile(pattern);
  return typeof compiled === 'string' ? 0 : compiled.groupCount();
}

/**
 * Whether a pattern's first group can capture the text, with or without a space or a tab on each
 * side. The answer is false only when that is certain.
 */
export function firstGroupMayCapture(pattern: string, text: string): boolean {
  const group = findGroup(pattern, 1)?.text;
  // The group is tested alone, but what `\B` matches depends on the text around the group.
  if (group === undefined || group.includes('\\B')) return true;
  const ignoresCase = /\(\?[msU]*i/.test(pattern);
  const compiled = compile(ignoresCase ? `(?i)${group}` : group);
  if (typeof compiled === 'string') return true;
  const margins = ['', ' ', '\t'];
  return margins.some((before) => margins.some((after) => compiled.matches(before + text + after)));
}

/**
 * Tests whether a pattern's second group captures only the start of a value, such as `2.5` of
 * `2.5e-05`. If so, `taken` is the part that it captures, and `mended` is the pattern with
 * `betterGroup` in place of that group.
 */
export function findTruncatedCapture(
  pattern: string,
  value: string,
  betterGroup: string,
): { taken: string; mended: string } | undefined {
  const group = findGroup(pattern, 2);
  if (!group) return undefined;
  const compiled = compile(group.text + group.after);
  if (typeof compiled === 'string') return undefined;
  const matcher = compiled.matcher(value);
  const taken = matcher.lookingAt() ? matcher.group(1) : null;
  if (!taken || taken === value) return undefined;
  return { taken, mended: group.before + betterGroup + group.after };
}

/** The capturing group with a number, counted from 1, and the text of the pattern on each side of it. */
function findGroup(pattern: string, number: number) {
  let groupsSeen = 0;
  let start = 0;
  // The depth of parentheses within the wanted group. It is 0 until that group opens.
  let depth = 0;
  for (const match of pattern.matchAll(TOKEN)) {
    const token = match[0];
    if (depth === 0) {
      const opensCapturingGroup = token.startsWith('(') && token !== '(?';
      if (opensCapturingGroup) groupsSeen++;
      if (groupsSeen === number) {
        start = match.index;
        depth = 1;
      }
      continue;
    }
    if (token.startsWith('(')) depth++;
    if (token === ')') depth--;
    if (depth === 0) {
      const end = match.index + 1;
      return {
        before: pattern.slice(0, start),
        text: pattern.slice(start, end),
        after: pattern.slice(end),
      };
    }
  }
  return undefined;
}
