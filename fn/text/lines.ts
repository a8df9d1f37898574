export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The start of the line after the one that holds `offset`. */
export function nextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

/** How many line breaks come before `offset`. */
export function linesBefore(text: string, offset: number): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1))
    count++;
  return count;
}

/** `linesBefore` for many offsets of one text, each counted from the last. */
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

export function lineEnding(text: string): string {
  return text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
}

export function withFinalNewline(text: string): string {
  return text === '' || text.endsWith('\n') ? text : text + lineEnding(text);
}

export function spaces(count: number): string {
  return ' '.repeat(count);
}

/** Moves every line that has content to the right, or to the left by a negative count. */
export function shift(text: string, by: number): string {
  if (by >= 0) return text.replace(/(?<=^|\n)(?=[^\r\n])/g, spaces(by));
  return text.replace(new RegExp(`(?<=^|\n) {1,${-by}}`, 'g'), '');
}

/** A text, or a stretch of it, with something else in each of some spans, which are in order. */
export function replaced(
  text: string,
  splices: readonly { start: number; end: number; text: string }[],
  stretch = { start: 0, end: text.length },
): string {
  let result = '';
  let position = stretch.start;
  for (const splice of splices) {
    result += text.slice(position, splice.start) + splice.text;
    position = splice.end;
  }
  return result + text.slice(position, stretch.end);
}
