import { fail, type Finding } from '../findings/finding';
import type { Operation } from '../text/edit/operation';
import { isAbsent, type Json, listAt, type Path, stringAt, valueAt } from '../text/json';
import { linesBefore, replaceSpans } from '../text/lines';
import { type CutList, cutList } from '../text/list/cut-list';
import { commentsMissingFrom } from '../text/read/comments';
import { headerOf, scanHeader } from './header';
import { createLineFinder, type CutTextOptions, LocatedText, type TextStart } from './located-text';
import { willHaveCommentsRestored } from './orchestrator';
import { StoredResource } from './stored-resource';

/** A List that was cut into its items, none of which is parsed until it is needed. */
interface ListPieces {
  list: CutList;
  /** The rest of the document, with one placeholder item in place of all the items. */
  frame: LocatedText;
  items: Manifest[];
}

/** The text of one object or of a List of objects: a YAML document, or an item that was cut from a List. */
export class Manifest extends LocatedText {
  /** The objects in the text. This is empty until they have been looked for. */
  readonly resources: StoredResource[] = [];
  isList = false;
  /** The markers and comment-only documents around this document. They move with it when documents are sorted. */
  margins = { before: '', after: '' };
  /** Where the document starts in the text of its input. */
  offset = 0;
  /** The permissions of its file. */
  mode: number | undefined;
  pieces: ListPieces | undefined;

  /** `root` is the object's path in the text: `[0]` for an item that was cut from a List, and otherwise empty. */
  constructor(
    text: string,
    origin: TextStart,
    readonly root: Path = [],
    options?: CutTextOptions,
  ) {
    super(text, origin, options);
  }

  /** The text from which to read a List's other fields. If the List was cut, this spares parsing its items. */
  get frame(): LocatedText {
    return this.pieces?.frame ?? this;
  }

  private get isListItem(): boolean {
    return this.root.length > 0;
  }

  /** Fills in `resources`. The text is parsed only if a scan cannot tell what the objects are. */
  findResources(): this {
    const scanned = this.pieces ? undefined : scanHeader(this.yaml.text, this.isListItem);
    const { header, metadataText } = scanned ?? {};
    if (header?.apiVersion && header.kind && !header.kind.endsWith('List')) {
      this.resources.push(new StoredResource(this, this.root, header, metadataText));
    } else this.findResourcesInPiecesOrByParsing();
    if (this.resources.length === 1) this.onlyObject = this.resources[0]?.reference;
    return this;
  }

  private findResourcesInPiecesOrByParsing(): void {
    this.cutIfList();
    if (!this.pieces) {
      this.findResourcesByParsing();
      return;
    }
    for (const item of this.pieces.items) {
      item.findResources();
      for (const resource of item.resources) this.resources.push(resource);
    }
    this.isList = true;
  }

  /** Fills in `resources` with the object at a path, or with all the objects of the List that is there. */
  findResourcesByParsing(path = this.root): this {
    const value = valueAt(this.value, ...path);
    const header = headerOf(value);
    if (isList(value)) {
      for (const index of listAt(value, 'items').keys()) {
        this.findResourcesByParsing([...path, 'items', index]);
      }
      this.isList = true;
    } else if (header.apiVersion && header.kind) {
      this.resources.push(new StoredResource(this, path, header));
    } else {
      const missing = ['apiVersion', 'kind'].filter((key) => !stringAt(value, key)).join(' and ');
      fail('not-an-object', { file: this.origin.file, line: this.lineOf(path) }, { missing });
    }
    return this;
  }

  /** Sets `pieces`, if the text is a List that can be cut into its items. */
  cutIfList(): this {
    if (this.pieces || this.isListItem) return this;
    const { origin, yaml } = this;
    const list = cutList(yaml.text, 'items');
    if (!list) return this;
    const { span, stub } = list;
    const lineAt = createLineFinder(origin.file, yaml.text, origin.line);
    const afterLine = lineAt(span.start).line;
    const count = lineAt(span.end).line - afterLine - linesBefore(stub, stub.length);
    const frameText = replaceSpans(yaml.text, [{ ...span, text: stub }]);
    const frame = new LocatedText(frameText, origin, { omittedLines: { afterLine, count } });
    if (frame.findParseErrors().length > 0 || !isList(frame.value)) return this;
    const isFromOrchestrator = headerOf(frame.value).kind === 'ResourceList';
    const items = list.items.map(({ text, offset }) => {
      const insertsBelowFootComments = isFromOrchestrator && willHaveCommentsRestored(text);
      return new Manifest(text, lineAt(offset), [0], { insertsBelowFootComments });
    });
    this.pieces = { list, frame, items };
    return this;
  }

  override findParseErrors(): Finding[] {
    return this.pieces?.items.flatMap((item) => item.findParseErrors()) ?? super.findParseErrors();
  }

  /**
   * The text of a cut List with `texts` as its items, and with a patch applied to its other fields. A
   * manifest that was not cut only gets the patch.
   */
  withItems(texts: readonly string[], patch: readonly Operation[] = []): string {
    const frame = this.frame.patched(patch);
    const list = this.pieces?.list;
    return list ? frame.replace(list.stub, () => list.joined(texts)) : frame;
  }

  /** Returns each object of a List as a document of its own. The comments that belong to no item go above the first. */
  splitIntoDocuments(): { resource: StoredResource; text: string }[] {
    const members =
      this.pieces?.items.flatMap((item) => item.splitIntoDocuments()) ??
      this.resources.map((resource) => ({ resource, text: this.extractItem(resource.path) }));
    const { before, after } = this.margins;
    const [first] = members;
    const texts = members.map(({ text }) => text);
    if (first) {
      first.text = commentsMissingFrom(texts, [before, this.yaml.text, after]) + first.text;
    }
    return members;
  }
}

/** Whether a value is a `List`, or a kind such as `PodList` that has items. */
function isList(value: Json | undefined): boolean {
  const { kind = '' } = headerOf(value);
  const items = valueAt(value, 'items');
  return Array.isArray(items) ? kind.endsWith('List') : kind === 'List' && isAbsent(items);
}
