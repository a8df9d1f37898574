/** The survey of a large document against what the full parser counts. */
import fc from 'fast-check';
import { dump } from 'js-yaml';
import * as assert from 'uvu/assert';
import { extraValuesIn } from '../../text/limits';
import { lexemesOf } from '../../text/read/lexer';
import { parseIfValid } from '../../text/read/parse';
import { survey } from '../../text/read/survey';
import { readAll } from '../second-reader';
import { suite } from '../suite';
import { damage, damaged } from './damage';
import { holds } from './seeded';
import { folding, spell, spelling } from './spellings';
import { map } from './values';

const test = suite('the survey of a large document');

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const childrenOf = (node) => node.entries?.map((entry) => entry.node) ?? [];
const depthOf = (node) => (node.entries ? 1 + Math.max(0, ...childrenOf(node).map(depthOf)) : 0);
const sizeOf = (node) =>
  1 +
  (node.kind === 'scalar'
    ? extraValuesIn(node.end - node.contentStart)
    : sum((node.target ? [node.target] : childrenOf(node)).map(sizeOf)));

const measured = ({ text, root, aliases }) => ({
  documentTokens: [...lexemesOf(text)].length,
  depth: depthOf(root),
  aliasedValues: sum(aliases.map(({ target }) => sizeOf(target))),
});

/** Scalars whose text looks like structure, and values that come twice and so may be aliases. */
const documentOf = (content) => {
  const lookalikes = ['a [ b { c "d &e *f - g '.repeat(6).trim(), '[[[ *a\n- &a [1, 2]\n"\n'];
  return { first: content, lookalikes, again: content, more: [lookalikes, lookalikes[0]] };
};

/** The `yaml` package forgives some misplaced `?` and `:`, which other readers refuse. */
function isValid(text) {
  try {
    readAll(text);
    return !/\r(?!\n)/.test(text);
  } catch {
    return false;
  }
}

test('it refuses no valid document that is within the limits', () => {
  const damages = fc.array(fc.array(damage, { minLength: 1, maxLength: 3 }), { maxLength: 8 });
  let valid = 0;
  holds(300, [map, spelling, folding, damages], (content, style, folded, attempts) => {
    const whole = folded ? dump(documentOf(content), folded) : spell(documentOf(content), style);
    for (const text of [whole, ...attempts.map((each) => damaged(whole, each))]) {
      const outline = isValid(text) && parseIfValid(`${text}\n`);
      if (!outline) continue;
      valid++;
      survey(outline.text, measured(outline));
    }
  });
  assert.ok(valid > 400, `only ${valid} documents were valid`);
});

test('it finds all the nesting, and over half of the tokens and aliased values', () => {
  let aliased = 0;
  holds(300, [map, spelling], (content, style) => {
    const outline = parseIfValid(spell(documentOf(content), { ...style, finalNewline: true }));
    const real = measured(outline);
    const refuses = (limit, value, words) =>
      assert.throws(() => survey(outline.text, { ...real, [limit]: value }), words);
    refuses('depth', real.depth - 1, /nesting/);
    refuses('documentTokens', real.documentTokens / 2, /tokens/);
    if (real.aliasedValues === 0) return;
    refuses('aliasedValues', real.aliasedValues / 2 - 0.1, /aliases/);
    aliased++;
  });
  assert.ok(aliased > 30, `only ${aliased} documents had aliases`);
});

test.run();
