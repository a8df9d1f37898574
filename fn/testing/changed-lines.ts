/** The part of law 1 that is about lines. */
import { diffLines } from 'diff';
import { deepStrictEqual } from 'node:assert';
import { isCollection, isMap, isPair, isSeq, parseDocument, visit } from 'yaml';
import { commentsIn, readAll } from './second-reader';

/** Each line that is gone has to hold a value that changed or moved, an alias, or brackets that were added to. */
export function assertOnlyChangedLinesDiffer(before, after, oldValue, newValue) {
  const [oldLeaves, newLeaves] = [leavesOf(oldValue), leavesOf(newValue)];
  const count = (leaves, { id }) => leaves.filter((leaf) => leaf.id === id).length;
  const words = oldLeaves.flatMap((leaf) =>
    count(newLeaves, leaf) < count(oldLeaves, leaf) ? leaf.words : [],
  );
  const comments = commentsIn(before);
  const withoutComment = (line) =>
    line.replace(comments.find((comment) => line.trimEnd().endsWith(comment)) ?? '', '');
  const essence = (line) => withoutComment(line).replace(/^\s*(?:-(?:\s+|$))*|,?\s*$/g, '');
  const [oldLines, newLines] = [before, after].map((text) => text.split('\n').map(essence));
  const gone = diffLines(`${oldLines.join('\n')}\n`, `${newLines.join('\n')}\n`)
    .flatMap(({ removed, value }) => (removed ? value.split('\n') : []))
    .filter((line) => !newLines.includes(line) && !/^(?:\|-?)?$/.test(line))
    .filter((line) => !words.some((word) => line.includes(word)));
  if (gone.length === 0) return;

  const { aliased, grown } = openLines(before, newValue);
  const isAmong = (lines, line) => lines.some((other) => essence(other) === line);
  // A script in brackets runs on over escaped line breaks.
  const joinedLines = after
    .replace(/(?<=\\n)\\\r?\n */g, '')
    .split('\n')
    .map(essence);
  // Empty brackets give way to block style.
  const hasOnlyGrown = (line) =>
    joinedLines.some((other) => isSubsequence(line.replace(/ *(?:\{\}|\[\])$/, ''), other));
  deepStrictEqual(
    gone.filter((line) => !isAmong(aliased, line) && !(isAmong(grown, line) && hasOnlyGrown(line))),
    [],
    'law 1: only changed lines differ',
  );
}

function isSubsequence(part, whole) {
  let at = 0;
  return [...part].every((character) => (at = whole.indexOf(character, at) + 1) > 0);
}

/** The lines with an alias or of an item that has moved, and those with the anchor or a bracket of a value that has changed. */
function openLines(text, newValue) {
  const document = parseDocument(text, { version: '1.1' });
  const lineAt = (offset) => text.slice(text.lastIndexOf('\n', offset) + 1).split('\n', 1)[0];
  const keysOf = (path) => path.filter(isPair).map(({ key }) => key.source);
  const valuesAt = (root, keys) =>
    keys.reduce((values, key) => values.flat().map((value) => value?.[key]), [root]);
  const copies = (root, keys, json) =>
    valuesAt(root, keys)
      .flatMap((value) => (Array.isArray(value) ? [value, ...value] : [value]))
      .filter((value) => JSON.stringify(value) === json).length;
  const namesAt = (keys) =>
    valuesAt(newValue, keys)
      .flat()
      .map((item) => item?.name);
  const oldValue = document.toJS({ maxAliasCount: -1 });
  const found = { aliased: [], grown: [] };
  visit(document, {
    Alias: (_, node) => void found.aliased.push(lineAt(node.range[0])),
    Value(_, node, path) {
      const keys = keysOf(path);
      const json = () => JSON.stringify(node.toJS(document, { maxAliasCount: -1 }));
      const hasChanged = () => copies(newValue, keys, json()) < copies(oldValue, keys, json());
      // Its aliases become copies, so nothing needs the anchor.
      if (node.anchor && hasChanged())
        found.aliased.push(lineAt(text.lastIndexOf(`&${node.anchor}`, node.range[0])));
      // A named item that has left its list may be spelled anew where it goes.
      const name =
        isSeq(path.at(-1)) && isMap(node) && node.toJS(document, { maxAliasCount: -1 }).name;
      if (name && !namesAt(keys).includes(name))
        for (
          let at = node.range[0];
          at < node.range[1];
          at = text.indexOf('\n', at) + 1 || Infinity
        )
          found.aliased.push(lineAt(at));
      if (isCollection(node) && node.flow) {
        if (hasChanged()) found.grown.push(lineAt(node.range[0]), lineAt(node.range[1] - 1));
      } else if (isDocument(node.value, keys)) {
        const inner = openLines(node.value, readAll(valuesAt(newValue, keys)[0])[0]);
        found.aliased.push(...inner.aliased);
        found.grown.push(...inner.grown);
      }
    },
  });
  return found;
}

const isDocument = (value, keys) =>
  typeof value === 'string' && keys[0] === 'data' && keys.length === 2 && /^\w+:/m.test(value);

function leavesOf(value, keys = []) {
  if (Array.isArray(value) && value.length > 0)
    return value.flatMap((item) => leavesOf(item, keys));
  if (value?.constructor === Object && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...keys, key]));
  }
  if (isDocument(value, keys))
    return [...leavesOf(readAll(value)[0], keys), { id: value, words: [keys[1]] }];
  const pieces =
    typeof value === 'string'
      ? value
          .split(/['"\\\p{Cc}\u2028]/u)
          .map((piece) => piece.trim())
          .filter(Boolean)
      : [];
  return [
    {
      id: JSON.stringify([keys, value]),
      words: [
        keys.at(-1),
        ...pieces,
        ...(pieces.length === 0 && typeof value === 'string' ? ['"', "'"] : []),
      ],
    },
  ];
}
