import { sameValue } from '../json';
import { lineStart, spaces, withFinalNewline } from '../lines';
import { parseIfValid } from '../read/parse';
import { firstContent } from './block-list';

/** Joins items of one block list in any order. Each text includes the comments and blank lines above its item. */
export function joinBlockItems(texts: readonly string[]): string {
  const items = texts.map((text, index) =>
    index < texts.length - 1 ? withFinalNewline(text) : text,
  );
  return items.map((item, index) => fitAfter(items[index - 1], item)).join('');
}

/**
 * If the previous item ends in a block scalar, that scalar could absorb the blank lines and indented
 * comments above this item. In that case the blank lines are removed, and the comments are moved to
 * the column of the dash.
 */
function fitAfter(previous: string | undefined, item: string): string {
  const dash = firstContent(item, 0);
  const dashLine = lineStart(item, dash);
  const linesAbove = item.slice(0, dashLine);
  if (previous === undefined || linesAbove === '') return item;
  const safeLines = linesAbove.replace(/^[ \t]*(?:\r?\n|(#))/gm, (_, hash?: string) =>
    hash ? spaces(dash - dashLine) + hash : '',
  );
  const valueOf = (text: string) => parseIfValid(text)?.root.value;
  const isHarmless =
    safeLines === linesAbove || sameValue(valueOf(previous), valueOf(previous + linesAbove));
  return isHarmless ? item : safeLines + item.slice(dashLine);
}
