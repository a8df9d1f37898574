import { sameValue } from '../json';
import { lineStart, spaces, withFinalNewline } from '../lines';
import { parseIfValid } from '../read/parse';
import { firstContent } from './block-list';

/**
 * Items of one block list, each with the lines above it, in any order. Where a block scalar at the
 * end of one item would take in the next one's blank lines or deep comments, those make way.
 */
export function joinedItems(texts: readonly string[]): string {
  const items = texts.map((text, index) =>
    index < texts.length - 1 ? withFinalNewline(text) : text,
  );
  const fitted = items.map((item, index) => {
    const dash = firstContent(item, 0);
    const start = lineStart(item, dash);
    const above = item.slice(0, start);
    const previous = items[index - 1];
    if (previous === undefined || above === '') return item;
    const safe = above.replace(/^[ \t]*(?:\r?\n|(#))/gm, (_, hash?: string) =>
      hash ? spaces(dash - start) + hash : '',
    );
    const valueOf = (text: string) => parseIfValid(text)?.root.value;
    const isHarmless = safe === above || sameValue(valueOf(previous), valueOf(previous + above));
    return isHarmless ? item : safe + item.slice(start);
  });
  return fitted.join('');
}
