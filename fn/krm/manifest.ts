import { fail } from '../findings/finding';
import { at, isAbsent, listAt, type Path } from '../text/json';
import { headerOf, scanHeader } from './header';
import { LocatedText, type Origin } from './located-text';
import { Resource } from './resource';

/** A piece of text that holds one object, or a List of them. */
export class Manifest extends LocatedText {
  readonly resources: Resource[] = [];
  /** The paths of its Lists' `items`, inner ones first. */
  readonly lists: Path[] = [];
  /** Comment-only documents and markers that travel with it. */
  margins = { before: '', after: '' };

  /** `root` is `[0]` where the text is one item cut from a list. */
  constructor(
    text: string,
    origin: Origin,
    readonly root: Path = [],
  ) {
    super(text, origin);
  }

  /** Finds the objects, parsing only if a glance cannot tell what they are. */
  identify(): this {
    const { header, metadata } = scanHeader(this.yaml.text, this.root.length > 0) ?? {};
    if (header?.apiVersion && header.kind && !header.kind.endsWith('List')) {
      this.resources.push(new Resource(this, this.root, header, metadata));
    } else this.collect(this.root);
    if (this.resources.length === 1) this.subject = this.resources[0]?.reference;
    return this;
  }

  private collect(path: Path): void {
    const value = at(this.value, ...path);
    const header = headerOf(value);
    const items = at(value, 'items');
    if (
      header.kind === 'List'
        ? isAbsent(items) || Array.isArray(items)
        : header.kind?.endsWith('List') && Array.isArray(items)
    ) {
      for (const index of listAt(items).keys()) this.collect([...path, 'items', index]);
      this.lists.push([...path, 'items']);
    } else if (header.apiVersion && header.kind) {
      this.resources.push(new Resource(this, path, header));
    } else {
      const missing = header.kind
        ? 'apiVersion'
        : header.apiVersion
          ? 'kind'
          : 'apiVersion and kind';
      fail('not-an-object', { file: this.origin.file, line: this.lineOf(path) }, { missing });
    }
  }
}
