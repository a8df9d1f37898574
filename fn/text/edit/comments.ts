import { spaces } from '../lines';
import { contains, type Node, type Outline, type Span, spansWithin } from '../read/outline';

/**
 * Makes sure that an edit writes each of a document's comments exactly once: either where it was, or
 * inside the text of a list item that moves.
 */
export class CommentTracker {
  private readonly movedNodes = new Set<Node>();
  /** For each comment, the spans of moved text that contain it. */
  private readonly movedWith = new Map<Span, Span[]>();
  /** The span of the moved text that is being written at the moment. */
  private currentMove: Span | undefined;

  constructor(private readonly outline: Outline) {}

  /** Whether any comment may have moved with a list item. */
  get mayHaveMoved(): boolean {
    return this.movedNodes.size > 0 && this.outline.comments.length > 0;
  }

  containsMovedNode(node: Node): boolean {
    return [...this.movedNodes].some((moved) => contains(node, moved));
  }

  /** Notes that a node moves and takes the comments in `span` along. Returns the new text that `write` makes for it. */
  trackMove(node: Node, span: Span, write: () => string): string {
    const outerMove = this.currentMove;
    this.movedNodes.add(node);
    for (const comment of spansWithin(this.outline.comments, span)) {
      this.movedWith.set(comment, [...(this.movedWith.get(comment) ?? []), span]);
    }
    this.currentMove = span;
    const text = write();
    this.currentMove = outerMove;
    return text;
  }

  /** The comments in a span that have not moved away. For the edits inside a moved text, its own comments are still there. */
  remainingIn(span: Span): Span[] {
    const { currentMove } = this;
    const isBeingWritten = (moved: Span) =>
      currentMove !== undefined && contains(moved, currentMove);
    const hasMovedAway = (comment: Span) =>
      this.movedWith.get(comment)?.some((moved) => !isBeingWritten(moved));
    return spansWithin(this.outline.comments, span).filter((comment) => !hasMovedAway(comment));
  }

  /** The same comments as text, each on a line of its own in `column`. */
  remainingAsLines(span: Span, column: number): string {
    return this.remainingIn(span)
      .map(({ start, end }) => `${spaces(column)}${this.outline.text.slice(start, end)}\n`)
      .join('');
  }
}
