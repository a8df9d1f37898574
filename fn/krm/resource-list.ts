import { fail } from '../findings/finding';
import { blockDocument } from '../text/edit/fragments';
import { layoutOf } from '../text/edit/layout';
import { at, isAbsent, isMap, type Json, mapAt, stringAt } from '../text/json';
import { lineEnding, withFinalNewline } from '../text/lines';
import { blockList, sharesAnchors } from '../text/list/block-list';
import { joinedItems } from '../text/list/joined-items';
import type { Outline } from '../text/read/outline';
import { headerOf } from './header';
import { originsIn } from './located-text';
import { Manifest } from './manifest';
import { getsCommentsBack, withSettledComments } from './orchestrator';
import { Resource } from './resource';
import type { Result } from './results';
import { documentsIn, type Input } from './stream';

const ITEMS = '- katib-hydrate-items\n';

/**
 * A ResourceList. In block YAML each item is a manifest, with the comments above it.
 * In any other style, it is one manifest that is a List.
 */
export class ResourceList {
  readonly manifests: Manifest[];
  readonly functionConfig: Resource | undefined;
  /** All but the items that were cut out. */
  private readonly rest: Manifest;
  private readonly isCut: boolean;

  constructor(input: Input) {
    const place = { file: input.name };
    const [whole, second] = documentsIn(input);
    if (!whole) fail('empty-input', place, { problem: 'The input is empty' });
    if (second) fail('not-a-resource-list', place, { problem: 'it has several documents' });

    const items = cutItems(whole);
    this.isCut = items !== undefined;
    this.rest = items?.rest ?? whole.cut();

    const { frame } = this.rest;
    const { value } = frame;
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
        ? new Resource(frame, ['functionConfig'], headerOf(config))
        : undefined;
    this.manifests = (items?.manifests ?? (listed ? [whole] : [])).map((manifest) =>
      manifest.identify(),
    );
  }

  /** The list with the given texts in place of its manifests', and with results in place of any it had. */
  write(texts: readonly string[], results: readonly Result[]): string {
    const { isCut } = this;
    const whole =
      isCut || texts[0] === undefined ? this.rest : new Manifest(texts[0], this.rest.origin).cut();
    const { frame } = whole;
    const value = results as unknown as Json[];
    if (value.length > 0 && !frame.yaml.isOpenEnded)
      return whole.rewritten([[{ op: 'add', path: ['results'], value }]]);

    const rest = whole.rewritten(
      at(frame.value, 'results') === undefined ? [] : [[{ op: 'remove', path: ['results'] }]],
    );
    const text = isCut
      ? rest.replace(ITEMS, () => joinedItems(texts.map(withSettledComments)))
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

function cutItems({ yaml: { text }, origin }: Manifest) {
  const list = blockList(text, 'items');
  if (!list || sharesAnchors(text, list)) return undefined;
  const originAt = originsIn(origin.file, text, origin.line);
  const manifests = list.items.map(({ start, end }) => {
    const item = text.slice(start, end);
    const layout = (own: Outline) => ({ ...layoutOf(own), keepsFootComments: true });
    return new Manifest(item, originAt(start), [0], getsCommentsBack(item) ? { layout } : {});
  });
  const [start = 0, end = 0] = [list.items[0]?.start, list.items.at(-1)?.end];
  const after = originAt(start).line;
  const gap = { after, lines: originAt(end).line - after - 1 };
  const rest = new Manifest(text.slice(0, start) + ITEMS + text.slice(end), origin, [], { gap });
  return { manifests, rest };
}
