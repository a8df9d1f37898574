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
