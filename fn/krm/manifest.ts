import { fail, type Finding } from '../findings/finding';
import type { Operation } from '../text/edit/operation';
import { at, isAbsent, type Json, listAt, type Path, stringAt } from '../text/json';
import { linesBefore, replaced } from '../text/lines';
import { type CutList, cutList } from '../text/list/cut-list';
import { commentsMissingFrom } from '../text/read/comments';
import { headerOf, scanHeader } from './header';
import { LocatedText, type Origin, originsIn, type Surroundings } from './located-text';
import { getsCommentsBack } from './orchestrator';
import { StoredResource } from './stored-resource';

/** A List in pieces, none of which is parsed until it is needed. */
interface Pieces {
  list: CutList;
  /** The document with a stub for its items. */
  frame: LocatedText;
  items: Manifest[];
}

/** A piece of text that holds one object, or a List of them. */
export class Manifest extends LocatedText {
  readonly resources: StoredResource[] = [];
  isList = false;
  /** Comment-only documents and markers that travel with it. */
  margins = { before: '', after: '' };
  /** Where a document starts in its input's text. */
  offset = 0;
  /** The permissions of its file. */
  mode: number | undefined;
  pieces: Pieces | undefined;

  /** `root` is `[0]` where the text is one item cut from a list. */
  constructor(
    text: string,
    origin: Origin,
    readonly root: Path = [],
    surroundings?: Surroundings,
  ) {
    super(text, origin, surroundings);
  }

  /** What to read for the fields around a List's items. */
  get frame(): LocatedText {
    return this.pieces?.frame ?? this;
  }

  /** Finds the objects, parsing only if a glance cannot tell what they are. */
  identify(): this {
    const glance = this.pieces ? undefined : scanHeader(this.yaml.text, this.root.length > 0);
    const { header, metadata } = glance ?? {};
    if (header?.apiVersion && header.kind && !header.kind.endsWith('List')) {
      this.resources.push(new StoredResource(this, this.root, header, metadata));
    } else if (this.cut().pieces) {
      for (const item of this.pieces?.items ?? [])
        for (const resource of item.identify().resources) this.resources.push(resource);
      this.isList = true;
    } else this.collect();
    if (this.resources.length === 1) this.subject = this.resources[0]?.reference;
    return this;
  }

  /** Gives it `pieces`, if it is a List that can be cut. */
  cut(): this {
    const { origin, yaml } = this;
    const list = this.pieces || this.root.length > 0 ? undefined : cutList(yaml.text, 'items');
    if (!list) return this;
    const { span, stub } = list;
    const originAt = originsIn(origin.file, yaml.text, origin.line);
    const after = originAt(span.start).line;
    const gap = { after, lines: originAt(span.end).line - after - linesBefore(stub, stub.length) };
    const frame = new LocatedText(replaced(yaml.text, [{ ...span, text: stub }]), origin, { gap });
    if (frame.problems().length > 0 || !isList(frame.value)) return this;
    const isFromOrchestrator = headerOf(frame.value).kind === 'ResourceList';
    const items = list.items.map(({ text, offset }) => {
      const keepsFootComments = isFromOrchestrator && getsCommentsBack(text);
      return new Manifest(text, originAt(offset), [0], { keepsFootComments });
    });
    this.pieces = { list, frame, items };
    return this;
  }

  override problems(): Finding[] {
    return this.pieces?.items.flatMap((item) => item.problems()) ?? super.problems();
  }

  /** The text of a List in pieces with these as its items, after a patch to its frame. */
  withItems(texts: readonly string[], patch: readonly Operation[] = []): string {
    const frame = this.frame.patched(patch);
    const { list } = this.pieces ?? {};
    return list ? frame.replace(list.stub, () => list.joined(texts)) : frame;
  }

  /** Each object of a List, as a document of its own. The first takes the comments that are no item's. */
  members(): { resource: StoredResource; text: string }[] {
    const members =
      this.pieces?.items.flatMap((item) => item.members()) ??
      this.resources.map((resource) => ({ resource, text: this.extracted(resource.path) }));
    const { before, after } = this.margins;
    const [first] = members;
    const texts = members.map(({ text }) => text);
    if (first)
      first.text = commentsMissingFrom(texts, [before, this.yaml.text, after]) + first.text;
    return members;
  }

  /** Finds the objects by parsing. */
  collect(path = this.root): this {
    const value = at(this.value, ...path);
    const header = headerOf(value);
    if (isList(value)) {
      for (const index of listAt(value, 'items').keys()) this.collect([...path, 'items', index]);
      this.isList = true;
    } else if (header.apiVersion && header.kind) {
      this.resources.push(new StoredResource(this, path, header));
    } else {
      const missing = ['apiVersion', 'kind'].filter((key) => !stringAt(value, key)).join(' and ');
      fail('not-an-object', { file: this.origin.file, line: this.lineOf(path) }, { missing });
    }
    return this;
  }
}

function isList(value: Json | undefined): boolean {
  const { kind = '' } = headerOf(value);
  const items = at(value, 'items');
  return Array.isArray(items) ? kind.endsWith('List') : kind === 'List' && isAbsent(items);
}
