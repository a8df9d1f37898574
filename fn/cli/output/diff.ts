import { structuredPatch } from 'diff';
import type { Written } from '../../krm/output';
import { printable } from '../report';

/** What a run changes in each file, as a unified diff. The new order of objects is not shown. */
export function unifiedDiff(written: readonly Written[]): string {
  const changed = written.filter(({ manifest, text }) => text !== manifest.yaml.text);
  const files = [...new Set(changed.map(({ manifest }) => manifest.origin.file))].sort();
  return files
    .map((file) => {
      const documents = changed.filter(({ manifest }) => manifest.origin.file === file);
      return `--- ${printable(file)}\n+++ ${printable(file)}\n${hunksOf(documents)}`;
    })
    .join('');
}

/** Diffing one document at a time keeps the cost in step with the size of the change. */
function hunksOf(documents: readonly Written[]): string {
  let growth = 0;
  let text = '';
  for (const { manifest, text: after } of documents.toSorted(
    (left, right) => left.manifest.origin.line - right.manifest.origin.line,
  )) {
    const offset = manifest.origin.line - 1;
    for (const { oldStart, oldLines, newLines, lines } of structuredPatch(
      '',
      '',
      manifest.yaml.text,
      after,
      '',
      '',
      { context: 3 },
    ).hunks) {
      text += `@@ -${oldStart + offset},${oldLines} +${oldStart + offset + growth},${newLines} @@\n${lines.join('\n')}\n`;
      growth += newLines - oldLines;
    }
  }
  return text;
}
