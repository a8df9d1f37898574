import { deepAt, documentAlong, documentIn } from '../embedded';
import { asText, child, type Json, type Path, startsWith } from '../json';
import { applyOperation, mapPaths, type Operation } from './operation';

interface OpenDocument {
  path: Path;
  text: string;
  content: WorkingValue;
}

/**
 * A value under a patch whose paths may run on into strings that hold YAML. Such a string stays
 * open as a map while edits go to it, and is spliced once, when its text is next needed.
 */
export class WorkingValue {
  private readonly flat: Operation[] = [];
  private open: OpenDocument | undefined;

  constructor(private root: Json) {}

  /** The value, with the open string as a map. Reading it by `deepAt` makes no difference of that. */
  get view(): Json {
    const { root, open } = this;
    return open ? overlaid(root, open.path, open.content.view) : root;
  }

  /** The patch so far as a standard one, in which an edited string is replaced whole. */
  get operations(): readonly Operation[] {
    this.close();
    return this.flat;
  }

  get(path: Path): Json | undefined {
    const { open } = this;
    if (open && this.isInside(path)) return open.content.get(path.slice(open.path.length));
    if (open && startsWith(open.path, path)) this.close();
    return deepAt(this.root, path);
  }

  /** Returns the path of the string that the operation reached into, if it did. */
  apply(operation: Operation): Path | undefined {
    if (!this.isInside(operation.path)) {
      this.close();
      this.open = this.documentFor(operation.path);
    }
    const { open } = this;
    if (open) open.content.apply(mapPaths(operation, (path) => path.slice(open.path.length)));
    else this.commit(operation);
    return open?.path;
  }

  private isInside(path: Path): boolean {
    const document = this.open?.path;
    return document !== undefined && path.length > document.length && startsWith(path, document);
  }

  private documentFor(target: Path): OpenDocument | undefined {
    const path = documentAlong(this.root, target);
    const text = asText(path && deepAt(this.root, path));
    return path && { path, text, content: new WorkingValue(documentIn(text).value) };
  }

  private close(): void {
    const { open } = this;
    this.open = undefined;
    if (!open) return;
    const value = documentIn(open.text).patched(open.content.operations);
    this.commit({ op: 'replace', path: open.path, value });
  }

  private commit(operation: Operation): void {
    this.root = applyOperation(this.root, operation);
    this.flat.push(operation);
  }
}

/** A value as if it had another at a path. A copy for each step of each edit would be too dear in a large ConfigMap. */
function overlaid(root: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined || typeof root !== 'object' || root === null) return value;
  const inner = overlaid(child(root, step), rest, value);
  return new Proxy(root, {
    get: (target, key): unknown => (key === String(step) ? inner : Reflect.get(target, key)),
  });
}
