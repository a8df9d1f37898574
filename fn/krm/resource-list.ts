import { fail } from '../findings/finding';
import type { Operation } from '../text/edit/operation';
import {
  at,
  isAbsent,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  stringAt,
} from '../text/json';
import { headerOf } from './header';
import { Manifest } from './manifest';
import { withSettledComments } from './orchestrator';
import { StoredResource } from './stored-resource';
import type { Result } from './results';
import { documentsIn, type Input } from './stream';

/** A ResourceList. Each item is a manifest, or else, if it cannot be cut, the whole is one. */
export class ResourceList {
  readonly manifests: Manifest[];
  readonly functionConfig: StoredResource | undefined;
  private readonly whole: Manifest;

  constructor(input: Input) {
    const place = { file: input.name };
    const refuse = (problem: string) => fail('not-a-resource-list', place, { problem });
    const [whole, second] = documentsIn(input);
    if (!whole) fail('empty-input', place, { problem: 'The input is empty' });
    if (second) refuse('it has several documents');

    this.whole = whole.cut();
    const { frame, pieces } = whole;
    const { value } = frame;
    const kind = stringAt(value, 'kind');
    if (kind !== 'ResourceList') refuse(kind ? `its kind is ${kind}` : 'it has no kind');
    const listed = at(value, 'items');
    if (!isAbsent(listed) && !Array.isArray(listed)) refuse('its items are not a list');
    const config = at(value, 'functionConfig');
    if (!isAbsent(config) && !isMap(config))
      fail('invalid-config', place, { problem: 'functionConfig must be an object' });

    this.functionConfig =
      Object.keys(mapAt(config)).length > 0
        ? new StoredResource(frame, ['functionConfig'], headerOf(config))
        : undefined;
    this.manifests = (pieces?.items ?? (listed ? [whole] : [])).map((manifest) =>
      manifest.identify(),
    );
  }

  get resources(): StoredResource[] {
    return this.manifests.flatMap((manifest) => manifest.resources);
  }

  /** The text of the same list with more items, spelled as its own are. */
  withMoreItems(objects: readonly JsonMap[]): string {
    const { pieces, frame } = this.whole;
    if (!pieces) {
      if (listAt(frame.value, 'items').length === 0)
        return frame.patched([{ op: 'add', path: ['items'], value: [...objects] }]);
      return frame.patched(
        objects.map((value, index) => ({ op: 'add', path: ['items', index], value })),
      );
    }
    const texts = pieces.items.map(({ yaml }) => yaml.text);
    return this.whole.withItems([...texts, ...objects.map(pieces.list.spelled)]);
  }

  /** The list with the given texts in place of its manifests', and with results in place of any it had. */
  write(texts: readonly string[], results: readonly Result[]): string {
    const { pieces, frame, origin } = this.whole;
    const path = ['results'];
    const value = results as unknown as Json[];
    const patch: Operation[] = [];
    if (value.length > 0) patch.push({ op: 'add', path, value });
    else if (at(frame.value, 'results') !== undefined) patch.push({ op: 'remove', path });
    if (pieces) return this.whole.withItems(texts.map(withSettledComments), patch);
    // An edit may have parted the items' anchors. The next run then cuts them, and must lay results out alike.
    const edited = new Manifest(texts[0] ?? frame.yaml.text, origin).cut();
    return edited.withItems(edited.pieces?.items.map(({ yaml }) => yaml.text) ?? [], patch);
  }
}
