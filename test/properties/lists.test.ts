/** Cutting a List into items must give just what parsing it whole does. */
import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { replaceSpans, withFinalNewline } from '../../fn/text/lines';
import { cutList } from '../../fn/text/list/cut-list';
import { parseIfValid } from '../../fn/text/read/parse';
import { YamlText } from '../../fn/text/yaml-text';
import { commentsIn, readAll } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';
import { damage, damaged } from './damage';
import { holds } from '../../fn/testing/seeded';
import { spell, spelling } from './spellings';
import { map } from './values';

const test = suite('Lists in pieces, on generated input');

const GROWTH = { list: ['x'], script: 'y\nz\n' };

test('a list that is cut, edited, sorted and joined has its new value and every comment', () => {
  let cuts = 0;
  const item = fc.record({ content: map, rank: fc.nat(2), grows: fc.boolean() });
  holds(
    400,
    [fc.array(item, { minLength: 1, maxLength: 4 }), spelling, fc.boolean()],
    (wishes, style, hasTail) => {
      const items = wishes.map(({ content }) => ({ kind: 'A', ...content }));
      const value = { kind: 'List', items, ...(hasTail && { metadata: { a: [1] } }) };
      const text = spell(value, style);
      const list = cutList(text, 'items');
      if (!list) return;
      cuts++;
      const withItems = (texts) => replaceSpans(text, [{ ...list.span, text: list.joined(texts) }]);
      assert.fixture(withItems(list.items.map((piece) => piece.text)), text);

      const order = [...wishes.keys()].sort((a, b) => wishes[a].rank - wishes[b].rank);
      const patch = [{ op: 'add', path: [0, 'new'], value: GROWTH }];
      const joined = withItems(
        order.map((at) => new YamlText(list.items[at].text).patched(wishes[at].grows ? patch : [])),
      );
      const expected = order.map((at) => ({
        ...items[at],
        ...(wishes[at].grows && { new: GROWTH }),
      }));
      deepStrictEqual(readAll(joined), [{ ...value, items: expected }]);
      deepStrictEqual(commentsIn(joined), commentsIn(text));
    },
  );
  assert.ok(cuts > 200, `only ${cuts} lists were cut`);
});

test('a damaged list that is still cut has the items that parsing it whole finds', () => {
  let compared = 0;
  const harms = fc.array(damage, { minLength: 1, maxLength: 2 });
  const valueOf = (text) => parseIfValid(withFinalNewline(text))?.root.value;
  holds(
    800,
    [fc.array(map, { minLength: 2, maxLength: 3 }), spelling, harms],
    (maps, style, each) => {
      const items = maps.map((content) => ({ kind: 'A', ...content }));
      const text = damaged(spell({ kind: 'List', items }, { ...style, finalNewline: true }), each);
      const list = /\r[^\n]|\n(?:---|\.\.\.)/.test(text) ? undefined : cutList(text, 'items');
      const whole = list && valueOf(text);
      const pieces = whole && list.items.map((item) => valueOf(item.text));
      // A piece that does not parse is an error, which harms nothing.
      if (!pieces || pieces.includes(undefined)) return;
      if (!valueOf(replaceSpans(text, [{ ...list.span, text: list.stub }]))?.items) return;
      compared++;
      deepStrictEqual(pieces.flat(), whole.items, JSON.stringify(text));
    },
  );
  assert.ok(compared > 100, `only ${compared} lists were compared`);
});

test.run();
