import { fail } from '../findings/finding';
import { blockDocument } from '../text/edit/fragments';
import { at, isAbsent, isMap, type Json, mapAt, stringAt } from '../text/json';
import { lineEnding, withFinalNewline } from '../text/lines';
import { splitList } from '../text/read/split';
import { headerOf } from './header';
import { originsIn } from './located-text';
import { Manifest } from './manifest';
import { Resource } from './resource';
import type { Result } from './results';
import { documentsIn, type Input } from './stream';

const ITEMS = '- katib-hydrate-items';

/**
 * A ResourceList, cut into its items where it is block YAML so that each can be parsed alone.
 * In any other style, it is one manifest that is a List.
 */
export class ResourceList {
  readonly manifests: Manifest[];
  readonly functionConfig: Resource | undefined;
  /** All but the items that were cut out. */
  private readonly frame: Manifest;
  private readonly isCut: boolean;

  constructor(input: Input) {
    const place = { file: input.name };
    const [whole, second] = documentsIn(input);
    if (!whole) fail('empty-input', place, { problem: 'The input is empty' });
    if (second) fail('not-a-resource-list', place, { problem: 'it has several documents' });

    const split = splitList(whole.yaml.text, 'items');
    const originAt = originsIn(input.name, whole.yaml.text, whole.origin.line);
    const items = split?.items.map(({ text, offset }) => new Manifest(text, originAt(offset), [0]));
    this.isCut = split !== undefined;
    this.frame = whole;
    if (split) {
      // Blank lines stand in for the items, so that what follows them keeps its line numbers.
      const height =
        originAt(whole.yaml.text.length - split.tail.length).line - (items?.[0]?.origin.line ?? 0);
      this.frame = new Manifest(
        split.head + ITEMS + '\n'.repeat(Math.max(height, 1)) + split.tail,
        whole.origin,
      );
    }

    const { value } = this.frame;
    const kind = stringAt(value, 'kind');
    if (kind !== 'ResourceList')
      fail('not-a-resource-list', place, {
        problem: kind ? `its kind is ${kind}` : 'it has no kind',
      });
    const listed = at(value, 'items');
    if (!isAbsent(listed) && !Array.isArray(listed))
      fail('not-a-resource-list', place, { problem: 'its items are not a list' });
    const config = at(value, 'functionConfig');
    if (!isAbsent(config) && !isMap(config))
      fail('invalid-config', place, { problem: 'functionConfig must be an object' });

    this.functionConfig =
      Object.keys(mapAt(config)).length > 0
        ? new Resource(this.frame, ['functionConfig'], headerOf(config))
        : undefined;
    this.manifests = (items ?? (listed ? [whole] : [])).map((manifest) => manifest.identify());
  }

  /** The list with the given texts in place of its manifests', and with results in place of any it had. */
  write(texts: readonly string[], results: readonly Result[]): string {
    const { isCut } = this;
    const frame =
      isCut || texts[0] === undefined ? this.frame : new Manifest(texts[0], this.frame.origin);
    const value = results as unknown as Json[];
    if (value.length > 0 && !frame.yaml.isOpenEnded)
      return frame.patched([{ op: 'add', path: ['results'], value }]);

    const rest = frame.patched(
      at(frame.value, 'results') === undefined ? [] : [{ op: 'remove', path: ['results'] }],
    );
    const text = isCut
      ? rest.replace(new RegExp(`${ITEMS}\n+`), () => texts.map(withFinalNewline).join(''))
      : rest;
    if (value.length === 0) return text;
    // There can be thousands, which is why they are appended as text and not patched in.
    const added = blockDocument({ kind: 'new', value: { results: value } }).replaceAll(
      '\n',
      lineEnding(text),
    );
    return withFinalNewline(text.replace(/\n\.\.\.(?:[ \t][^\n]*)?\s*$/, '\n')) + added;
  }
}
