import * as assert from 'uvu/assert';
import { suite } from '../testing/suite';
import { lineCounter } from './lines';
import { cutList } from './list/cut-list';
import { withStreamMarkers } from './read/split';
import { YamlText } from './yaml-text';

const test = suite('unusual text');

const patched = (text, op, path, value) => new YamlText(text).patched([{ op, path, value }]);

test('lines added where they would change a neighbour are caught by reading back', () => {
  // A new block scalar would absorb the line of spaces below it.
  for (const text of ['a: 1\n      \n', 'a: 1\r\n      \r\n'])
    assert.throws(() => patched(text, 'add', ['b'], 'x\ny\n'), /intended value/);
});

test('a string that ends in blank lines is quoted, since a block would lose or gain some', () => {
  assert.is(patched('a: 1\n\n', 'add', ['b'], 'x\n\n'), 'a: 1\nb: "x\\n\\n"\n\n');
});

test('a colon or a question mark is quoted in flow style, where older readers stop at them', () => {
  assert.is(patched('a: []\nb: [1]\n', 'add', ['b', 1], 'x:1'), 'a: []\nb: [1, "x:1"]\n');
  assert.is(patched('b: [1]\n', 'add', ['b', 1], 'x?'), 'b: [1, "x?"]\n');
});

test('a string in single quotes can be replaced by one that holds a quote', () => {
  assert.is(patched("a: 'x'\n", 'replace', ['a'], "it's"), "a: it's\n");
});

test('the first of several merged maps wins', () => {
  assert.equal(new YamlText('a: &a {k: 1}\nb: &b {k: 2}\nc: {<<: [*a, *b]}\n').value.c, { k: 1 });
});

test('a copy of a tagged scalar keeps its type', () => {
  assert.is(
    patched('a: &x {m: !!str 12}\nb: *x\n', 'add', ['b', 'k'], 1),
    'a: &x {m: !!str 12}\nb:\n  m: "12"\n  k: 1\n',
  );
});

test('a new item goes above the comment that introduces the next one', () => {
  assert.is(patched('- a\n# about b\n- b\n', 'add', [1], 'c'), '- a\n- c\n# about b\n- b\n');
});

test('a list is not cut where an alias comes before its own item redefines the anchor', () => {
  assert.is(cutList('items:\n- a: &x 1\n- b: *x\n  c: &x 2\n', 'items'), undefined);
  assert.is(cutList('items:\n- a: &x 1\n- c: &x 2\n  b: *x\n', 'items').items.length, 2);
});

test('JSON is not cut at a key that only ends in the name of the list', () => {
  assert.is(cutList('{"kind": "List", 1 "items": [{"a": 1}]}\n', 'items'), undefined);
  assert.is(cutList('{"kind": "List",\n "items": [{"a": 1}]}\n', 'items').items.length, 1);
});

test('a stream of several documents never opens with a brace, which kubectl takes for JSON', () => {
  assert.equal(withStreamMarkers(['{}\n', 'a: 1\n']), ['---\n{}\n', '---\na: 1\n']);
  assert.equal(withStreamMarkers(['{}\n']), ['{}\n']);
});

test('a second merge key may not bring what the first does, since readers disagree on which wins', () => {
  assert.equal(new YamlText('<<: {a: 1}\n<<: {b: 2}\n').value, { a: 1, b: 2 });
  assert.throws(() => new YamlText('<<: {a: 1}\n<<: {a: 2}\n').value, /merge key/);
});

test('a new key goes below a merge key that brings it too', () => {
  const operation = { op: 'add', path: ['a'], value: 2, before: 'b' };
  assert.is(new YamlText('b: 1\n<<: {a: 1}\n').patched([operation]), 'b: 1\n<<: {a: 1}\na: 2\n');
});

test('a bare dash in a flow list is a string, as for kubectl, and is quoted outside one', () => {
  const text = new YamlText('a: [-, cat, -]\n');
  assert.equal(text.value, { a: ['-', 'cat', '-'] });
  assert.throws(() => new YamlText('b: {c: -}\n').value, /put a lone dash in quotes/);
  assert.match(text.patched([{ op: 'move', from: ['a', 0], path: ['d'] }]), /^d: "-"$/m);
});

test('lines are counted correctly when offsets go back', () => {
  assert.equal([6, 2, 4].map(lineCounter('a\nb\nc\nd\n')), [3, 1, 2]);
});

test('under an indentation indicator, a last line of spaces is content', () => {
  const yaml = new YamlText('a: |2-\n   x\n   \n\nb: 1\n');
  assert.equal(yaml.value, { a: ' x\n ', b: 1 });
  const edited = yaml.patched([{ op: 'add', path: ['c'], value: 2, before: 'b' }]);
  assert.equal(new YamlText(edited).value, { a: ' x\n ', c: 2, b: 1 });
});

test.run();
