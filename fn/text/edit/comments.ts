import { spaces } from '../lines';
import { contains, type Node, type Outline, type Span, spansWithin } from '../read/outline';

/** Keeps each of a document's comments exactly once: where it was, or with the text that moves. */
export class Comments {
  private readonly carried = new Set<Node>();
  /** For each comment, the moving texts that hold it. */
  private readonly carriers = new Map<Span, Span[]>();
  /** The moving text whose own edits are being written. */
  private carrying: Span | undefined;

  constructor(private readonly outline: Outline) {}

  get mayHaveMoved(): boolean {
    return this.carried.size > 0 && this.outline.comments.length > 0;
  }

  hasMoveFrom(node: Node): boolean {
    return [...this.carried].some((moved) => contains(node, moved));
  }

  /** Notes that a node leaves with the comments in `span`, while `write` makes its new text. */
  carry(node: Node, span: Span, write: () => string): string {
    const outer = this.carrying;
    this.carried.add(node);
    for (const comment of spansWithin(this.outline.comments, span))
      this.carriers.set(comment, [...(this.carriers.get(comment) ?? []), span]);
    this.carrying = span;
    const text = write();
    this.carrying = outer;
    return text;
  }

  /** The comments in a span that have not left it. */
  within(span: Span): Span[] {
    const { carrying } = this;
    const hasLeft = (comment: Span) =>
      this.carriers.get(comment)?.some((moved) => !(carrying && contains(moved, carrying)));
    return spansWithin(this.outline.comments, span).filter((comment) => !hasLeft(comment));
  }

  asLines(span: Span, column: number): string {
    return this.within(span)
      .map(({ start, end }) => `${spaces(column)}${this.outline.text.slice(start, end)}\n`)
      .join('');
  }
}
