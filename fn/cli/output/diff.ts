/** The output of `--diff`. */
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { dirname, join } from 'node:path';
import type { Written } from '../../krm/output';
import type { Input } from '../../krm/stream';
import { ADDED_POLICY_FILE } from '../../pipeline';
import { groupBy } from '../../text/groups';
import { replaceSpans } from '../../text/lines';

const NO_FILE = '/dev/null';
const OPTIONS = { context: 3, headerOptions: FILE_HEADERS_ONLY };

/** Gives what a run changes in each file, as a unified diff. The new order of objects is not shown. */
export function unifiedDiff(written: readonly Written[], inputs: readonly Input[]): string {
  const changed = written.filter(({ text, manifest }) => text !== manifest.yaml.text);
  const changesIn = groupBy(changed, ({ manifest }) => manifest.origin.file);
  const sorted = inputs.toSorted((left, right) => (left.name < right.name ? -1 : 1));
  const diffs = sorted.map((input) => fileDiff(input, changesIn.get(input.name) ?? []));
  return diffs.join('') + policyFileDiff(written, sorted);
}

/** The admission policy's objects get a new file, in the input folder that has the shortest path. */
function policyFileDiff(written: readonly Written[], inputs: readonly Input[]): string {
  const added = written.filter(({ manifest }) => manifest.origin.file === ADDED_POLICY_FILE);
  if (added.length === 0) return '';
  const [folder = '.'] = inputs
    .map(({ name }) => dirname(name))
    .sort((left, right) => left.length - right.length);
  const text = added.map((addition) => addition.text).join('');
  return formatDiff(NO_FILE, join(folder, 'katib-hydrate-policy.yaml'), '', text);
}

function formatDiff(oldName: string, newName: string, before: string, after: string): string {
  // `patch` takes a space for the end of a file's name, unless a tab ends the name. A header adds that tab.
  const hasSpace = oldName.includes(' ') || newName.includes(' ');
  const oldHeader = hasSpace ? 'before' : undefined;
  const newHeader = hasSpace ? 'after' : undefined;
  return createTwoFilesPatch(oldName, newName, before, after, oldHeader, newHeader, OPTIONS);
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
  const after = replaceSpans(text, splices);
  return formatDiff(name, after === '' ? NO_FILE : name, text, after);
}
