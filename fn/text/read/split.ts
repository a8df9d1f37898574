/** Cuts text at line patterns that YAML reserves, so that each piece can be parsed alone or not at all. */
import { lineEnding, nextLine, withFinalNewline } from '../lines';

export interface Piece {
  text: string;
  /** Where `text` starts in the whole. */
  offset: number;
}

/** A document, with the comment-only documents and markers around it. */
export interface StreamPiece extends Piece {
  before: string;
  after: string;
}

const MARKER = /\n(---|\.\.\.)(?=[ \t\r\n]|$)/g;
const CONTENT = /(?:^|\n)(?:(?:---|\.\.\.)[ \t]+|(?!(?:---|\.\.\.)(?:\s|$)|%)[ \t]*)[^\s#]/;
const DIRECTIVE = /^%/m;

export function splitStream(text: string): StreamPiece[] {
  const pieces: StreamPiece[] = [];
  let start = 0;
  let emptyFrom = 0;
  const cut = (end: number) => {
    const segment = text.slice(start, end);
    if (CONTENT.test(segment)) {
      pieces.push({
        before: text.slice(emptyFrom, start),
        text: segment,
        offset: start,
        after: '',
      });
      start = emptyFrom = end;
    } else if (!DIRECTIVE.test(segment) || text.startsWith('...', end - 4)) start = end;
  };
  for (const marker of text.matchAll(MARKER)) {
    cut(marker[1] === '---' ? marker.index + 1 : nextLine(text, marker.index + 1));
  }
  cut(text.length);
  const last = pieces.at(-1);
  if (last) last.after = text.slice(emptyFrom);
  return pieces;
}

/** Documents as the parts of one stream. Each keeps its own `---` line, and gets one where it has to. */
export function streamParts(documents: readonly string[]): string[] {
  return documents.map((document, index) => {
    const text = index < documents.length - 1 ? withFinalNewline(document) : document;
    if (/^---\s/.test(text)) return text;
    // kubectl takes a stream that opens with a brace for JSON.
    if (index === 0)
      return documents.length > 1 && /^\s*\{/.test(text) ? `---${lineEnding(text)}${text}` : text;
    if (!/^(?:[ \t]*(?:#.*)?\r?\n)*%/.test(text)) return `---${lineEnding(text)}${text}`;
    return /\n\.\.\.[^\n]*\n?$/.test(documents[index - 1] ?? '')
      ? text
      : `...${lineEnding(text)}${text}`;
  });
}

export interface SplitList {
  /** The document up to the first item. */
  head: string;
  /** Each is a list of one item, with the comments above it. */
  items: Piece[];
  tail: string;
}

/**
 * The items of a block list under a top-level key. Undefined if the list is written any other
 * way, or if an alias may cross from one piece to another.
 */
export function splitList(text: string, key: string): SplitList | undefined {
  const opening = new RegExp(
    `(?:^|\n)${key}:[ \t]*(?:#[^\n]*)?\r?\n(?=(?:[ \t]*(?:#[^\n]*|\r)?\n)*( *)-\\s)`,
  ).exec(text);
  if (!opening) return undefined;
  const indent = opening[1] ?? '';
  const first = opening.index + opening[0].length;
  const outerLine = new RegExp(`\n( {0,${indent.length}})(-(?=\\s|$)|\\S)`, 'g');
  outerLine.lastIndex = first - 1;

  const starts: number[] = [];
  let end = text.length;
  let commentsFrom: number | undefined;
  let commentsTo = 0;
  for (let line = outerLine.exec(text); line; line = outerLine.exec(text)) {
    const start = line.index + 1;
    const top =
      commentsFrom !== undefined && text.slice(commentsTo, start).trim() === ''
        ? commentsFrom
        : start;
    if (line[2] === '#') {
      [commentsFrom, commentsTo] = [top, nextLine(text, start)];
    } else if (
      line[2] === '-' &&
      line[1] === indent &&
      /\s/.test(text.charAt(outerLine.lastIndex))
    ) {
      starts.push(starts.length === 0 ? first : top);
      commentsFrom = undefined;
    } else {
      if (line[1] !== '' || !/[\w"']/.test(line[2] ?? '')) return undefined;
      end = top;
      break;
    }
  }
  const items = starts.map((offset, index) => ({
    offset,
    text: text.slice(offset, starts[index + 1] ?? end),
  }));
  const [head, tail] = [text.slice(0, first), text.slice(end)];
  const names = new Set(Array.from(text.matchAll(/&([^\s,[\]{}]+)/g), (anchor) => anchor[1]));
  const pieces = [head + tail, ...items.map((item) => item.text)];
  return names.size > 0 && pieces.some((piece) => borrowsAnchor(piece, names))
    ? undefined
    : { head, items, tail };
}

function borrowsAnchor(text: string, anchors: ReadonlySet<string | undefined>): boolean {
  return Array.from(text.matchAll(/(?<=[\s,[{])\*([^\s,[\]{}]+)/g)).some(
    ({ 1: name = '', index }) => anchors.has(name) && text.lastIndexOf(`&${name}`, index) < 0,
  );
}
