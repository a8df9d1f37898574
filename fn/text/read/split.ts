/**
 * Splits a YAML stream into documents, and joins documents into a stream. YAML reserves the marker
 * lines `---` and `...`, so splitting needs no parse, and each document can be parsed alone or not at all.
 */
import { lineEnding, nextLineStart, withFinalNewline } from '../lines';

/** A part of a larger text. */
export interface Piece {
  text: string;
  /** Where `text` starts in the larger text. */
  offset: number;
}

/** A document that has content. */
export interface StreamPiece extends Piece {
  /** The markers and comment-only documents between the previous document and this one. */
  before: string;
  /** The same at the end of the stream. Only the last document has any. */
  after: string;
}

const MARKER = /\n(---|\.\.\.)(?=[ \t\r\n]|$)/g;
/** A line that has more than a marker, a directive, a comment or white space. */
const CONTENT = /(?:^|\n)(?:(?:---|\.\.\.)[ \t]+|(?!(?:---|\.\.\.)(?:\s|$)|%)[ \t]*)[^\s#]/;
const DIRECTIVE = /^%/m;
const OPENS_WITH_DIRECTIVE = /^(?:[ \t]*(?:#.*)?\r?\n)*%/;
const ENDS_WITH_END_MARKER = /\n\.\.\.[^\n]*\n?$/;

export function splitStream(text: string): StreamPiece[] {
  const pieces: StreamPiece[] = [];
  let start = 0;
  let previousPieceEnd = 0;
  const cutAt = (end: number) => {
    const segment = text.slice(start, end);
    if (CONTENT.test(segment)) {
      const before = text.slice(previousPieceEnd, start);
      pieces.push({ before, text: segment, offset: start, after: '' });
      start = end;
      previousPieceEnd = end;
      return;
    }
    // A directive, such as `%YAML 1.1`, is part of the document that the next `---` opens.
    const belongsToNext = DIRECTIVE.test(segment) && !text.startsWith('...', end - 4);
    if (!belongsToNext) start = end;
  };
  for (const marker of text.matchAll(MARKER)) {
    // A `---` line opens the next document, and a `...` line closes this one.
    cutAt(marker[1] === '---' ? marker.index + 1 : nextLineStart(text, marker.index + 1));
  }
  cutAt(text.length);
  const last = pieces.at(-1);
  if (last) last.after = text.slice(previousPieceEnd);
  return pieces;
}

/** Adds to each document the marker that it needs, if any, so that the results can be concatenated into one stream. */
export function withStreamMarkers(documents: readonly string[]): string[] {
  return documents.map((document, index) => {
    const text = index < documents.length - 1 ? withFinalNewline(document) : document;
    const withMarker = (marker: string) => `${marker}${lineEnding(text)}${text}`;
    if (/^---\s/.test(text)) return text;
    if (index === 0) {
      // kubectl takes a stream that opens with a brace for JSON.
      const looksLikeJson = documents.length > 1 && /^\s*\{/.test(text);
      return looksLikeJson ? withMarker('---') : text;
    }
    if (!OPENS_WITH_DIRECTIVE.test(text)) return withMarker('---');
    // A directive can follow another document only after a `...` line.
    return ENDS_WITH_END_MARKER.test(documents[index - 1] ?? '') ? text : withMarker('...');
  });
}
