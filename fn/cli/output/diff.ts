import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { dirname, join } from 'node:path';
import type { Written } from '../../krm/output';
import type { Input } from '../../krm/stream';
import { ADDED_POLICY_FILE } from '../../pipeline';
import { groupBy } from '../../text/groups';
import { replaced } from '../../text/lines';

const NO_FILE = '/dev/null';
const OPTIONS = { context: 3, headerOptions: FILE_HEADERS_ONLY };

/** What a run changes in each file, as a unified diff. The new order of objects is not shown. */
export function unifiedDiff(written: readonly Written[], inputs: readonly Input[]): string {
  const changed = written.filter(({ text, manifest }) => text !== manifest.yaml.text);
  const changesIn = groupBy(changed, ({ manifest }) => manifest.origin.file);
  const sorted = inputs.toSorted((left, right) => (left.name < right.name ? -1 : 1));
  const diffs = sorted.map((input) => fileDiff(input, changesIn.get(input.name) ?? []));
  return diffs.join('') + additionsDiff(written, sorted);
}

/** The objects that a run adds get a new file, beside the input that is nearest to the top. */
function additionsDiff(written: readonly Written[], inputs: readonly Input[]): string {
  const added = written.filter(({ manifest }) => manifest.origin.file === ADDED_POLICY_FILE);
  if (added.length === 0) return '';
  const [folder = '.'] = inputs
    .map(({ name }) => dirname(name))
    .sort((left, right) => left.length - right.length);
  const text = added.map((addition) => addition.text).join('');
  return patchOf(NO_FILE, join(folder, 'katib-hydrate-policy.yaml'), '', text);
}

function patchOf(oldName: string, newName: string, before: string, after: string): string {
  // A header puts a tab after the name, without which patch takes a space for its end.
  const [from, to] = (oldName + newName).includes(' ') ? ['before', 'after'] : [];
  return createTwoFilesPatch(oldName, newName, before, after, from, to, OPTIONS);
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
  return patchOf(name, after === '' ? NO_FILE : name, text, after);
}
