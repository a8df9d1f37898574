import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import { applyPatch } from 'fast-json-patch';
import * as assert from 'uvu/assert';
import { headerOf, scanHeader } from '../../fn/krm/header';
import { TextError } from '../../fn/text/error';
import { withPointers } from '../../fn/text/edit/operation';
import { YamlText } from '../../fn/text/yaml-text';
import { commentsIn, readAll } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';
import { manifests } from '../../fn/testing/manifests';
import { holds } from '../../fn/testing/seeded';
import { spell, spelling } from './spellings';
import { key, map, value } from './values';

const test = suite('text, on generated input');

const wish = fc.record({
  op: fc.constantFrom('add', 'add', 'replace', 'remove', 'move'),
  first: fc.nat(),
  second: fc.nat(),
  key,
  value,
});

function placesIn(node, path = []) {
  const entries = typeof node === 'object' && node !== null ? Object.entries(node) : [];
  return [
    { path, node },
    ...entries.flatMap(([step, item]) =>
      placesIn(item, [...path, Array.isArray(node) ? Number(step) : step]),
    ),
  ];
}

const applied = (document, operation) =>
  applyPatch(JSON.parse(JSON.stringify(document)), [withPointers(operation)], true).newDocument;

/** The valid operation that a wish comes to in a document, if any. */
function operationFor({ op, first, second, key: name, value: given }, document) {
  const pick = (places, number) => places[number % places.length];
  const from = pick(placesIn(document).slice(1), first)?.path;
  if (op !== 'add' && !from) return undefined;
  if (op === 'remove') return { op, path: from };
  if (op === 'replace') return { op, path: from, value: given };
  const rest = op === 'move' ? applied(document, { op: 'remove', path: from }) : document;
  const parent = pick(
    placesIn(rest).filter(({ node }) => typeof node === 'object' && node !== null),
    second,
  );
  const path = [
    ...parent.path,
    Array.isArray(parent.node) ? first % (parent.node.length + 1) : name,
  ];
  if (op === 'add') return { op, path, value: given };
  // fast-json-patch validates a move's target before the removal, so only unambiguous ones are tried.
  const isShifted =
    typeof from.at(-1) === 'number' &&
    path.length > from.length &&
    from.slice(0, -1).every((step, depth) => path[depth] === step);
  return isShifted ? undefined : { op, path, from };
}

test('any patch to any spelling gives the patched value, and keeps every comment', () => {
  holds(
    1500,
    [map, spelling, fc.array(wish, { minLength: 1, maxLength: 5 })],
    (content, style, wishes) => {
      let expected = { first: content, last: JSON.parse(JSON.stringify(content)) };
      const text = spell(expected, style);
      const operations = [];
      for (const each of wishes) {
        const operation = operationFor(each, expected);
        if (!operation || (operation.from ?? operation.path).length < 2) continue;
        expected = applied(expected, operation);
        operations.push(operation);
      }
      const patched = new YamlText(text).patched(operations);
      deepStrictEqual(readAll(patched)[0], expected);
      deepStrictEqual(commentsIn(patched), commentsIn(text));
      if (style.isJson) deepStrictEqual(JSON.parse(patched), expected);
    },
  );
});

/** Lines that mean nothing where they are, but may to a new neighbour. */
const HAZARDS = ['', '          ', '     \t', '          # deep', '# shallow'];

test('lines that are added, and not read back, give the patched value', () => {
  let unread = 0;
  holds(
    1500,
    [map, spelling, fc.array(wish, { minLength: 1, maxLength: 3 }), fc.nat(), fc.nat(9)],
    (content, style, wishes, position, hazard) => {
      const plain = { ...style, flow: 0, anchors: 0, isJson: false, finalNewline: true };
      const lines = spell({ first: { ...content, z: [1] }, last: { z: 1 } }, plain).split('\n');
      if (hazard < HAZARDS.length) lines.splice(1 + (position % lines.length), 0, HAZARDS[hazard]);
      const text = `${lines.join('\n').trimEnd()}\n`;
      let expected = attempt(() => readAll(text)[0]);
      if (!expected) return;
      const operations = wishes.map((each) => {
        const operation = operationFor({ ...each, op: 'add' }, expected);
        expected = applied(expected, operation);
        return operation;
      });
      const yaml = new YamlText(text);
      const patched = attempt(() => yaml.patched(operations));
      if (patched === undefined) return assert.match(text, /[ \t]\r?\n/);
      deepStrictEqual(readAll(patched)[0], expected);
      deepStrictEqual(commentsIn(patched), commentsIn(text));
      if (!yaml.spliced(operations).needsReadBack) unread++;
    },
  );
  assert.ok(unread > 400, `only ${unread} patches were not read back`);
});

function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof TextError || error.name === 'YAMLException') return undefined;
    throw error;
  }
}

const line = fc.constantFrom(
  '',
  '',
  'kind: Other',
  '  name: other',
  '  more',
  '# c',
  '  # c',
  '<<: {kind: X}',
  '  <<: {namespace: x}',
  'x: |',
  '  namespace: 123',
  '  namespace: no',
  'x: "',
  '"',
  'x: [',
  ']',
  '- a',
  '\tname: t',
  '? kind',
  ': Other',
  '  namespace: a b',
  '  namespace: a#b',
);

test('the cheap scan agrees with a full parse whenever it answers', () => {
  let answered = 0;
  holds(
    1500,
    [
      manifests,
      fc.nat(5),
      spelling,
      fc.boolean(),
      fc.array(fc.tuple(fc.nat(8), line), { maxLength: 2 }),
    ],
    (objects, index, style, inList, extra) => {
      const lines = spell(inList ? [objects[index]] : objects[index], style).split('\n');
      for (const [position, text] of extra) lines.splice(position, 0, (inList ? '  ' : '') + text);
      const text = lines.join('\n');
      const header = scanHeader(text, inList)?.header;
      if (!header) return;
      try {
        const parsed = new YamlText(text).value;
        deepStrictEqual(header, headerOf(inList ? parsed[0] : parsed));
        answered++;
      } catch (error) {
        if (!(error instanceof TextError)) throw error;
      }
    },
  );
  assert.ok(answered > 100);
});

test.run();
