/** Helpers for the lines and columns of a text. Offsets and columns count from 0. */

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the line after the one that holds `offset`, or the end of the text. */
export function nextLineStart(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

/** How many line breaks come before `offset`. */
export function linesBefore(text: string, offset: number): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
    count++;
  }
  return count;
}

/**
 * Returns a function that does `linesBefore` for many offsets of one text. It is faster, because it
 * counts only the line breaks between the previous offset and the new one.
 */
export function lineCounter(text: string): (offset: number) => number {
  let last = 0;
  let count = 0;
  return (offset) => {
    const between = text.slice(Math.min(last, offset), Math.max(last, offset));
    count += Math.sign(offset - last) * linesBefore(between, between.length);
    last = offset;
    return count;
  };
}

/** The line ending that a text uses, going by its first line. */
export function lineEnding(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

export function withFinalNewline(text: string): string {
  return text === '' || text.endsWith('\n') ? text : text + lineEnding(text);
}

export function spaces(count: number): string {
  return ' '.repeat(count);
}

/** Indents every line that is not empty by `by` spaces. A negative number removes indentation. */
export function shiftLines(text: string, by: number): string {
  if (by >= 0) return text.replace(/(?<=^|\n)(?=[^\r\n])/g, spaces(by));
  return text.replace(new RegExp(`(?<=^|\n) {1,${-by}}`, 'g'), '');
}

/** Replaces spans of a text, which must be in order. With `range`, only that part of the text is returned. */
export function replaceSpans(
  text: string,
  splices: readonly { start: number; end: number; text: string }[],
  range = { start: 0, end: text.length },
): string {
  let result = '';
  let position = range.start;
  for (const splice of splices) {
    result += text.slice(position, splice.start) + splice.text;
    position = splice.end;
  }
  return result + text.slice(position, range.end);
}
