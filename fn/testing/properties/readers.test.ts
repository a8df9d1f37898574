/** The short cuts that spare the full parser must give just what it gives. */
import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { reordering } from '../../text/edit/operation';
import { withFinalNewline } from '../../text/lines';
import { CutList } from '../../text/list/cut-list';
import { parseIfValid } from '../../text/read/parse';
import { YamlText } from '../../text/yaml-text';
import { suite } from '../suite';
import { damage, damaged } from './damage';
import { holds } from './seeded';
import { spell, spelling } from './spellings';
import { map } from './values';

const test = suite('short cuts in reading, on generated input');

test('a list that is cut, edited and joined is the text that editing it whole gives', () => {
  let cuts = 0;
  const item = fc.record({
    content: map,
    rank: fc.nat(2),
    fate: fc.constantFrom('stays', 'grows', 'grows', 'goes'),
  });
  holds(
    400,
    [fc.array(item, { minLength: 1, maxLength: 4 }), spelling, fc.boolean()],
    (wishes, style, hasTail) => {
      const items = wishes.map(({ content }) => ({ kind: 'A', ...content }));
      const text = spell({ kind: 'List', items, ...(hasTail && { metadata: { a: [1] } }) }, style);
      const list = CutList.of(text, 'items');
      if (!list) return;
      cuts++;
      const growth = (path) => ({
        op: 'add',
        path: [...path, 'new'],
        value: { list: ['x'], z: 'z' },
      });
      const having = (wanted) =>
        [...wishes.keys()].filter((index) => wishes[index].fate === wanted);
      const removals = having('goes')
        .map((index) => ({ op: 'remove', path: ['items', index] }))
        .reverse();
      const ranks = wishes.filter(({ fate }) => fate !== 'goes').map(({ rank }) => rank);
      const moves = reordering(
        ['items'],
        [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]),
      );

      const texts = list.items.map(({ text: piece }, index) =>
        wishes[index].fate === 'goes'
          ? undefined
          : new YamlText(piece, list.layout).patched(
              wishes[index].fate === 'grows' ? [growth([0])] : [],
            ),
      );
      const edits = [...having('grows').map((index) => growth(['items', index])), ...removals];
      assert.fixture(
        list.joined(texts, [removals, moves]),
        new YamlText(new YamlText(text).patched(edits)).patched(moves),
      );
    },
  );
  assert.ok(cuts > 200, `only ${cuts} lists were cut`);
});

test('a damaged list that is still cut has the items that the full parser finds', () => {
  const harms = fc.array(damage, { minLength: 1, maxLength: 2 });
  holds(
    800,
    [fc.array(map, { minLength: 2, maxLength: 3 }), spelling, harms],
    (maps, style, each) => {
      const items = maps.map((content) => ({ kind: 'A', ...content }));
      const text = damaged(spell({ kind: 'List', items }, { ...style, finalNewline: true }), each);
      const list = /\r[^\n]|\n(?:---|\.\.\.)/.test(text) ? undefined : CutList.of(text, 'items');
      const whole = list && parseIfValid(withFinalNewline(text))?.root.value;
      const pieces = whole && list.items.map((item) => parseIfValid(item.text)?.root.value);
      // A piece that does not parse is an error, which harms nothing.
      if (!pieces || pieces.includes(undefined) || !parseIfValid(list.frame)) return;
      deepStrictEqual(pieces.flat(), whole.items, JSON.stringify(text));
    },
  );
});

test.run();
