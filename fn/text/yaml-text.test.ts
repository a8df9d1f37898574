import * as assert from 'uvu/assert';
import { suite } from '../testing/suite';
import { YamlText } from './yaml-text';

const test = suite('splicing');

const add = (path, value) => ({ op: 'add', path: steps(path), value });
const remove = (path) => ({ op: 'remove', path: steps(path) });
const replace = (path, value) => ({ op: 'replace', path: steps(path), value });
const steps = (path) => path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));

/** Each case is the text before, one operation, and the text after. */
const CASES = {
  'follows the indentation of maps and lists': [
    'a:\n    b:\n    - 1\n',
    add('a.c', { d: ['x'] }),
    'a:\n    b:\n    - 1\n    c:\n        d:\n        - x\n',
  ],
  'keeps CRLF': ['a: 1\r\n', add('b', 'x\nz\n'), 'a: 1\r\nb: |\r\n  x\r\n  z\r\n'],
  'adds no final newline': ['a: 1', add('b', 2), 'a: 1\nb: 2'],
  'ends a last block scalar with a newline': ['a: 1', add('b', 'x\nz\n'), 'a: 1\nb: |\n  x\n  z\n'],
  'keeps flow style': ['a: { b: 1 } # c\n', add('a.d', ['x']), 'a: { b: 1, d: [x] } # c\n'],
  'gives a script in flow style a line for each of its own': [
    '- a: [x]\n',
    add('0.a.0', `if "${'a'.repeat(80)}"; then\n  b\nfi\n`),
    `- a: ["if \\"${'a'.repeat(80)}\\"; then\\n\\\n      \\  b\\n\\\n      fi\\n", x]\n`,
  ],
  'puts a replaced string in double quotes on one line': [
    'a: "x\n  y"\n',
    replace('a', 'x z'),
    'a: "x z"\n',
  ],
  'keeps JSON valid and indented': [
    '{\n  "a": 1\n}\n',
    add('b', { c: 'x' }),
    '{\n  "a": 1,\n  "b": {\n    "c": "x"\n  }\n}\n',
  ],
  'fills empty brackets in block style': ['a: {} # c\n', add('a.b', 1), 'a: # c\n  b: 1\n'],
  'leaves the comments of what it removes': ['a: 1 # why\nb: 2\n', remove('a'), '# why\nb: 2\n'],
  'removes the key that shares a line with a dash': ['- a: 1\n  b: 2\n', remove('0.a'), '- b: 2\n'],
  'keeps the quoting of a replaced string': ["a: 'x' # c\n", replace('a', 'z'), "a: 'z' # c\n"],
  'does not let a block scalar swallow a comment': [
    'a: 1\n    # deep\n',
    add('b', 'x\nz'),
    'a: 1\n    # deep\nb: |-\n  x\n  z\n',
  ],
  'copies an alias that it edits': [
    'a: &x\n  m: 0644\nb: *x\n',
    add('b.k', 1),
    'a: &x\n  m: 0644\nb:\n  m: 0644\n  k: 1\n',
  ],
  'copies the aliases of an anchor that it edits': [
    'a: &x\n  m: 1.10\nb: *x\n',
    add('a.k', 1),
    'a: &x\n  m: 1.10\n  k: 1\nb:\n  m: 1.10\n',
  ],
  'expands a merge key to remove a key that it brings in': [
    'a: &x {m: 1, k: 2}\nb:\n  <<: *x\n  o: 3 # own\n',
    remove('b.m'),
    'a: &x {m: 1, k: 2}\nb:\n  k: 2\n  o: 3 # own\n',
  ],
  'refolds a flow item that moves to a deeper list': [
    'a: [[\n 1]]\nb:\n  c: [2]\n',
    { op: 'move', from: ['a', 0], path: ['b', 'c', 0] },
    'a: []\nb:\n  c: [[1], 2]\n',
  ],
  'treats __proto__ as a key': [
    '__proto__:\n  a: 1\n',
    add('__proto__.b', 2),
    '__proto__:\n  a: 1\n  b: 2\n',
  ],
};
for (const [name, [before, operation, after]] of Object.entries(CASES)) {
  test(name, () => assert.fixture(new YamlText(before).patched([operation]), after));
}

test('quotes every string that a reader could take for another type', () => {
  for (const text of [
    'on',
    'y',
    'No',
    '0644',
    '1e-3',
    '1.10',
    '1_000',
    '0x1F',
    '12:30',
    '2026-01-02',
    '~',
    'null',
    '=',
    '.inf',
    '6789,6788',
    '',
  ]) {
    assert.is(new YamlText('a: 1\n').patched([add('b', text)]), `a: 1\nb: "${text}"\n`);
  }
});

test('reads scalars as Kubernetes does', () => {
  assert.equal(new YamlText('[yes, "yes", 0644, 2026-01-02, !!str on]').value, [
    true,
    'yes',
    420,
    '2026-01-02',
    'on',
  ]);
});

test('reads numbers as Go does', () => {
  const numbers = {
    '86_400': 86400,
    '1_0.5': 10.5,
    '-0x1F': -31,
    '0b11': 3,
    '0o17': 15,
    '-017': -15,
    '089': 89,
    '1e3': 1000,
    '+.5': 0.5,
  };
  for (const [text, value] of Object.entries(numbers)) assert.is(new YamlText(text).value, value);
  for (const text of ['_1', '1.2.3', '12:30', '0x', '1e', '12e4567', '.'])
    assert.is(new YamlText(text).value, text);
});

test.run();
