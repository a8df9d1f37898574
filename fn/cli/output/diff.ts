import type { Written } from '../../krm/output';
import type { Input } from '../../krm/stream';
import { BOM } from '../../text/read/encoding';
import { printable } from '../report';
import { type Change, changesBetween, linesOf } from './line-changes';

const CONTEXT = 3;

/** What a run changes in each file, as a unified diff. The new order of objects is not shown. */
export function unifiedDiff(written: readonly Written[], inputs: readonly Input[]): string {
  const changesIn = new Map(inputs.map(({ name }): [string, Change[]] => [name, []]));
  const inFileOrder = written.toSorted(
    (left, right) => left.manifest.origin.line - right.manifest.origin.line,
  );
  const marked = new Set(inputs.flatMap(({ name, text }) => (text.startsWith(BOM) ? name : [])));
  for (const { manifest, text } of inFileOrder) {
    const { file, line } = manifest.origin;
    const mark = line === 1 && marked.has(file) ? BOM : '';
    if (text === manifest.yaml.text) continue;
    for (const change of changesBetween(mark + manifest.yaml.text, mark + text, line - 1))
      changesIn.get(file)?.push(change);
  }
  return inputs
    .toSorted((left, right) => (left.name < right.name ? -1 : 1))
    .map(({ name, text }) => {
      const changes = changesIn.get(name) ?? [];
      // Without the tab, patch takes a space for the end of the name.
      const label = printable(name) + (name.includes(' ') ? '\t' : '');
      return changes.length > 0 ? `--- ${label}\n+++ ${label}\n${hunksOf(text, changes)}` : '';
    })
    .join('');
}

/** Context comes from the whole file: a hunk that has too little applies only at the file's edge. */
function hunksOf(text: string, changes: readonly Change[]): string {
  const lines = linesOf(text);
  const shown = (sign: string, some: readonly string[]) =>
    some
      .map(
        (line) => sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`),
      )
      .join('');
  let [output, body] = ['', ''];
  let [start, reached, grownBefore, grown] = [0, 0, 0, 0];
  for (const [index, { from, to, added }] of changes.entries()) {
    if (body === '') start = reached = Math.max(0, from - CONTEXT);
    body += shown(' ', lines.slice(reached, from));
    body += shown('-', lines.slice(from, to)) + shown('+', added);
    reached = to;
    grown += added.length - (to - from);
    if ((changes[index + 1]?.from ?? Infinity) - to <= 2 * CONTEXT) continue;

    const end = Math.min(lines.length, to + CONTEXT);
    output += `@@ -${start + 1},${end - start} +${start + 1 + grownBefore},${end - start + grown} @@\n`;
    output += body + shown(' ', lines.slice(to, end));
    [body, grownBefore, grown] = ['', grownBefore + grown, 0];
  }
  return output;
}
