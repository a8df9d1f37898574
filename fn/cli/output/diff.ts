import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Written } from '../../krm/output';
import type { Input } from '../../krm/stream';
import { groupBy } from '../../text/groups';
import { replaced } from '../../text/lines';

const OPTIONS = { context: 3, headerOptions: FILE_HEADERS_ONLY };

/** What a run changes in each file, as a unified diff. The new order of objects is not shown. */
export function unifiedDiff(written: readonly Written[], inputs: readonly Input[]): string {
  const changed = written.filter(({ text, manifest }) => text !== manifest.yaml.text);
  const changesIn = groupBy(changed, ({ manifest }) => manifest.origin.file);
  return inputs
    .toSorted((left, right) => (left.name < right.name ? -1 : 1))
    .map((input) => fileDiff(input, changesIn.get(input.name) ?? []))
    .join('');
}

function fileDiff({ name, text }: Input, changes: readonly Written[]): string {
  if (changes.length === 0) return '';
  const splices = changes
    .map(({ manifest: { offset, yaml }, text }) => ({
      start: offset,
      end: offset + yaml.text.length,
      text,
    }))
    .sort((left, right) => left.start - right.start);
  const after = replaced(text, splices);
  // A header puts a tab after the name, without which patch takes a space for its end.
  const [from, to] = name.includes(' ') ? ['before', 'after'] : [];
  return createTwoFilesPatch(name, name, text, after, from, to, OPTIONS);
}
