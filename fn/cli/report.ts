/** Findings as people and machines read them. Text from the input never acts on a terminal or a CI log. */
import type { Severity } from '../findings/entry';
import { type Finding, showObject } from '../findings/finding';
import { sentence } from '../krm/results';
import { unicodeEscape } from '../text/scalars';

export const FORMATS = ['text', 'json', 'github'] as const;
export type Format = (typeof FORMATS)[number];

const SEVERITIES: Severity[] = ['error', 'warning', 'info'];
const COLOURS = { error: '1;31', warning: '1;33', info: '36', place: '1', hint: '2' };

/** Control characters and direction overrides are shown as escapes. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

export function findingText(
  { code, severity, message, remedy, file, line, object, field }: Finding,
  colour: boolean,
): string {
  const paint = (role: keyof typeof COLOURS, text: string) =>
    colour ? `\x1b[${COLOURS[role]}m${text}\x1b[0m` : text;
  // A line that opens with two colons is a command to GitHub Actions.
  const place = printable([file, line].filter(Boolean).join(':') || 'katib-hydrate').replace(
    /^\s*::/,
    './$&',
  );
  const subject = printable([object && showObject(object), field].filter(Boolean).join(', '));
  return [
    `${paint('place', `${place}:`)} ${paint(severity, severity)}: ${printable(sentence(message))} ${paint('hint', `[${code}]`)}\n`,
    subject && `  in:  ${subject}\n`,
    severity === 'info' ? '' : `  fix: ${remedy}\n`,
  ].join('');
}

export function report(findings: readonly Finding[], format: Format, colour: boolean): string {
  const sorted = findings.toSorted(byPlace);
  const counts = SEVERITIES.map(
    (severity) =>
      [severity, findings.filter((found) => found.severity === severity).length] as const,
  );
  if (format === 'json') {
    const json = JSON.stringify({ findings: sorted, summary: Object.fromEntries(counts) }, null, 2);
    return `${json.split('\n').map(printable).join('\n')}\n`;
  }
  const lines = sorted.map((found) =>
    format === 'github' ? annotation(found) : findingText(found, colour),
  );
  const summary = counts.map(
    ([severity, count]) => `${count} ${severity}${count === 1 || severity === 'info' ? '' : 's'}`,
  );
  return `${lines.join('')}${lines.length > 0 && format === 'text' ? '\n' : ''}${summary.join(', ')}\n`;
}

function byPlace(
  { file: leftFile = '', line: leftLine = 0 }: Finding,
  { file = '', line = 0 }: Finding,
): number {
  return leftFile === file ? leftLine - line : leftFile < file ? -1 : 1;
}

function annotation({
  code,
  severity,
  message,
  remedy,
  file,
  line,
  object,
  field,
}: Finding): string {
  const data = (text: string) => printable(text).replaceAll('%', '%25');
  const property = (text: string) => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const properties = Object.entries({ file, line, title: code }).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${property(String(value))}`],
  );
  const text = [object && showObject(object), field, sentence(message)].filter(Boolean).join(': ');
  return `::${severity === 'info' ? 'notice' : severity} ${properties.join(',')}::${data(text)}%0A${data(remedy)}\n`;
}
