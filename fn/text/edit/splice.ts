import type { Span } from '../read/outline';
import type { CommentTracker } from './comments';
import type { FragmentFormatter } from './fragments';
import type { Layout } from './layout';

/** Replaces a span of the original text with new text. If the span is empty, this is an insertion. */
export interface Splice extends Span {
  text: string;
  /** The splice only inserts whole entries of a block collection, between two lines. */
  onlyAddsLines?: boolean;
}

/** What all the splices of one document are made from. */
export interface SpliceContext {
  /** The document's original text. */
  text: string;
  layout: Layout;
  comments: CommentTracker;
  format: FragmentFormatter;
}
