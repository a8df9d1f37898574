import { spaces } from '../lines';
import { contains, type Node, type Outline, type Span, spansWithin } from '../read/outline';

/** Keeps each of a document's comments exactly once: where it was, or with the text that moves. */
export class Comments {
  private readonly carried = new Map<Node, Span>();
  /** The moving text whose own edits are being written. */
  private carrying: Span | undefined;

  constructor(private readonly outline: Outline) {}

  get mayHaveMoved(): boolean {
    return this.carried.size > 0 && this.outline.comments.length > 0;
  }

  hasMoveFrom(node: Node): boolean {
    return [...this.carried.keys()].some((moved) => contains(node, moved));
  }

  /** Notes that a node leaves with the comments in `span`, while `write` makes its new text. */
  carry(node: Node, span: Span, write: () => string): string {
    const outer = this.carrying;
    this.carried.set(node, span);
    this.carrying = span;
    const text = write();
    this.carrying = outer;
    return text;
  }

  /** The comments in a span that have not left it. */
  within(span: Span): Span[] {
    const { carrying } = this;
    const hasLeft = (comment: Span) =>
      [...this.carried.values()].some(
        (moved) => contains(moved, comment) && !(carrying && contains(moved, carrying)),
      );
    return spansWithin(this.outline.comments, span).filter((comment) => !hasLeft(comment));
  }

  asLines(span: Span, column: number): string {
    return this.within(span)
      .map(({ start, end }) => `${spaces(column)}${this.outline.text.slice(start, end)}\n`)
      .join('');
  }
}
