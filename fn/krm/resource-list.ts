import { fail } from '../findings/finding';
import type { Operation } from '../text/edit/operation';
import {
  isAbsent,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  stringAt,
  valueAt,
} from '../text/json';
import { headerOf } from './header';
import { Manifest } from './manifest';
import { adjustFootCommentsForKpt } from './orchestrator';
import { StoredResource } from './stored-resource';
import type { Result } from './results';
import { documentsIn, type Input } from './stream';

/** The input and output of a KRM function. */
export class ResourceList {
  /** One manifest for each item. If the list cannot be cut into items, one manifest has them all. */
  readonly manifests: Manifest[];
  readonly functionConfig: StoredResource | undefined;
  private readonly whole: Manifest;

  constructor(input: Input) {
    const place = { file: input.name };
    const refuse = (problem: string) => fail('not-a-resource-list', place, { problem });
    const [whole, second] = documentsIn(input);
    if (!whole) fail('empty-input', place, { problem: 'The input is empty' });
    if (second) refuse('it has several documents');

    this.whole = whole.cutIfList();
    const { frame, pieces } = whole;
    const { value } = frame;
    const kind = stringAt(value, 'kind');
    if (kind !== 'ResourceList') refuse(kind ? `its kind is ${kind}` : 'it has no kind');
    const items = valueAt(value, 'items');
    if (!isAbsent(items) && !Array.isArray(items)) refuse('its items are not a list');
    const config = valueAt(value, 'functionConfig');
    if (!isAbsent(config) && !isMap(config)) {
      fail('invalid-config', place, { problem: 'functionConfig must be an object' });
    }

    this.functionConfig =
      Object.keys(mapAt(config)).length > 0
        ? new StoredResource(frame, ['functionConfig'], headerOf(config))
        : undefined;
    if (pieces) this.manifests = pieces.items;
    else this.manifests = items ? [whole] : [];
    for (const manifest of this.manifests) manifest.findResources();
  }

  get resources(): StoredResource[] {
    return this.manifests.flatMap((manifest) => manifest.resources);
  }

  /** Returns the text of this ResourceList with more items, in the same format as the items that it has. */
  withMoreItems(objects: readonly JsonMap[]): string {
    const { pieces, frame } = this.whole;
    if (!pieces) {
      if (listAt(frame.value, 'items').length === 0) {
        return frame.patched([{ op: 'add', path: ['items'], value: [...objects] }]);
      }
      return frame.patched(
        objects.map((value, index) => ({ op: 'add', path: ['items', index], value })),
      );
    }
    const texts = pieces.items.map(({ yaml }) => yaml.text);
    return this.whole.withItems([...texts, ...objects.map(pieces.list.formatItem)]);
  }

  /** Returns the text of this ResourceList with `texts` in place of its manifests, and `results` in place of any that it had. */
  write(texts: readonly string[], results: readonly Result[]): string {
    const { pieces, frame, origin } = this.whole;
    const path = ['results'];
    const value = results as unknown as Json[];
    const patch: Operation[] = [];
    if (value.length > 0) patch.push({ op: 'add', path, value });
    else if (valueAt(frame.value, 'results') !== undefined) patch.push({ op: 'remove', path });
    if (pieces) return this.whole.withItems(texts.map(adjustFootCommentsForKpt), patch);
    // The list could not be cut, perhaps because its items shared an anchor. An edit may have replaced
    // those aliases with copies, and then the next run will cut the list. So this run tries to cut it
    // too, in order that both runs format the results alike.
    const edited = new Manifest(texts[0] ?? frame.yaml.text, origin).cutIfList();
    const itemTexts = edited.pieces?.items.map(({ yaml }) => yaml.text) ?? [];
    return edited.withItems(itemTexts, patch);
  }
}
