import { embeddedDocument, expandedValueAt, findEmbeddedDocumentPath } from '../embedded';
import { childAt, type Json, type Path, pathStartsWith, scalarText } from '../json';
import { applyOperation, mapPaths, type Operation } from './operation';

/** An embedded document that is being edited. */
interface OpenDocument {
  /** The path of the string that holds the document. */
  path: Path;
  /** That string before the edits. */
  text: string;
  content: WorkingValue;
}

/**
 * A value to which operations are applied one by one. Their paths may continue into YAML that is
 * embedded in a string. Such a document stays open as a map while the edits go to it, and they are
 * all spliced into its text at once, when that text is next needed.
 */
export class WorkingValue {
  private readonly committed: Operation[] = [];
  private open: OpenDocument | undefined;

  constructor(private root: Json) {}

  /** The value, with the open document as a map in place of its string. Paths into that document read the same either way. */
  get view(): Json {
    const { root, open } = this;
    return open ? overlay(root, open.path, open.content.view) : root;
  }

  /** The operations so far as a standard patch, in which an edited string is replaced whole. */
  get operations(): readonly Operation[] {
    this.closeDocument();
    return this.committed;
  }

  get(path: Path): Json | undefined {
    const { open } = this;
    if (open && this.isInOpenDocument(path)) return open.content.get(path.slice(open.path.length));
    // If the result will contain the open document's string, that string has to be up to date.
    if (open && pathStartsWith(open.path, path)) this.closeDocument();
    return expandedValueAt(this.root, path);
  }

  /** If the operation edits an embedded document, returns the path of the string that holds it. */
  apply(operation: Operation): Path | undefined {
    if (!this.isInOpenDocument(operation.path)) {
      this.closeDocument();
      this.open = this.findDocumentAlong(operation.path);
    }
    const { open } = this;
    if (open) open.content.apply(mapPaths(operation, (path) => path.slice(open.path.length)));
    else this.commit(operation);
    return open?.path;
  }

  private isInOpenDocument(path: Path): boolean {
    const document = this.open?.path;
    return (
      document !== undefined && path.length > document.length && pathStartsWith(path, document)
    );
  }

  private findDocumentAlong(target: Path): OpenDocument | undefined {
    const path = findEmbeddedDocumentPath(this.root, target);
    if (!path) return undefined;
    const text = scalarText(expandedValueAt(this.root, path));
    return { path, text, content: new WorkingValue(embeddedDocument(text).value) };
  }

  private closeDocument(): void {
    const { open } = this;
    this.open = undefined;
    if (!open) return;
    const value = embeddedDocument(open.text).patched(open.content.operations);
    this.commit({ op: 'replace', path: open.path, value });
  }

  private commit(operation: Operation): void {
    this.root = applyOperation(this.root, operation);
    this.committed.push(operation);
  }
}

/**
 * A view of `root` that has `value` at a path. It is a proxy, because a copy for each operation
 * would be too slow in a ConfigMap with many entries.
 */
function overlay(root: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined || typeof root !== 'object' || root === null) return value;
  const inner = overlay(childAt(root, step), rest, value);
  return new Proxy(root, {
    get: (target, key): unknown => (key === String(step) ? inner : Reflect.get(target, key)),
  });
}
