/** Findings as people and machines read them. Text from the input never acts on a terminal or a CI log. */
import type { Code } from '../findings/catalogue';
import { SEVERITIES, type Severity } from '../findings/entry';
import { type Finding, type Place, showObject } from '../findings/finding';
import { sentence } from '../krm/results';
import { groupBy } from '../text/groups';
import { unicodeEscape } from '../text/scalars';

export const FORMATS = ['text', 'json', 'github'] as const;
export type Format = (typeof FORMATS)[number];

const COLOURS = { error: '1;31', warning: '1;33', info: '36', place: '1', hint: '2' };
const INFO_PLACES = 3;
const WIDEST_NAME = 60;

/** Whoever has just changed the config or the lock, is leaving, or may be unable to pull an image must hear of these too. */
const URGENT_INFOS: Code[] = [
  'live-experiment-kept',
  'lock-entry-superseded',
  'label-reverted',
  'collector-image-public',
];

export function needsAttention({ severity, code }: Finding): boolean {
  return severity !== 'info' || URGENT_INFOS.includes(code);
}

/** Control characters and direction overrides are shown as escapes. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

function painter(colour: boolean) {
  return (role: keyof typeof COLOURS, text: string) =>
    colour ? `\x1b[${COLOURS[role]}m${text}\x1b[0m` : text;
}

/** A line that opens with two colons is a command to GitHub Actions. */
function lineStart(text: string): string {
  return printable(text).replace(/^\s*::/, './$&');
}

const placeOf = ({ file, line }: Finding) => [file, line].filter(Boolean).join(':');
const subjectOf = ({ object, field }: Place) =>
  [object && showObject(object), field].filter(Boolean).join(', ');

/** Findings that differ only in their places are said once, where the first one comes. */
export function findingsText(findings: readonly Finding[], colour: boolean): string {
  const groups = groupBy(
    findings,
    ({ code, severity, message, remedy }) => `${code} ${severity} ${message} ${remedy}`,
  );
  return Array.from(groups.values(), (group) => groupText(group, colour)).join('');
}

function groupText([first, ...others]: [Finding, ...Finding[]], colour: boolean): string {
  const { code, severity, message, remedy } = first;
  const paint = painter(colour);
  const place = lineStart(placeOf(first) || 'katib-hydrate');
  // Each warning has to be put right, so each keeps its place.
  const listed = severity === 'info' ? others.slice(0, INFO_PLACES - 1) : others;
  return [
    `${paint('place', `${place}:`)} ${paint(severity, severity)}: ${printable(sentence(message))} ${paint('hint', `[${code}]`)}`,
    subjectOf(first) && `  in:  ${printable(subjectOf(first))}`,
    ...listed.map(
      (found) =>
        `  and: ${printable([subjectOf(found), placeOf(found)].filter(Boolean).join(' at '))}`,
    ),
    listed.length < others.length && `  and: ${others.length - listed.length} more`,
    needsAttention(first) && `  fix: ${remedy}`,
  ]
    .map((line) => (line ? `${line}\n` : ''))
    .join('');
}

/** One line for each Experiment, Trial and shared template. */
function overview(chosen: readonly Finding[], colour: boolean): string {
  const names = chosen.map((found) =>
    lineStart(subjectOf(found.object?.kind === 'ConfigMap' ? found : { object: found.object })),
  );
  const width = names.reduce((most, name) => Math.max(most, Math.min(name.length, WIDEST_NAME)), 0);
  const title = (name = '') => painter(colour)('place', name.padEnd(width));
  return chosen
    .map(({ message }, index) => `${title(names[index])}  ${printable(message)}\n`)
    .join('');
}

export function report(findings: readonly Finding[], format: Format, colour: boolean): string {
  const ofGrade = (some: readonly Finding[], grade: Severity) =>
    some.filter(({ severity }) => severity === grade);
  const sorted = SEVERITIES.flatMap((grade) => ofGrade(findings, grade).sort(byPlace));
  // As text, these are an overview, and no findings to be counted.
  const isChosen = ({ code }: Finding) => format === 'text' && code === 'modes-chosen';
  const rest = sorted.filter((found) => !isChosen(found));
  const counts = SEVERITIES.map((grade) => [grade, ofGrade(rest, grade).length] as const);
  if (format === 'json') {
    const json = JSON.stringify({ findings: sorted, summary: Object.fromEntries(counts) }, null, 2);
    return `${json.split('\n').map(printable).join('\n')}\n`;
  }
  const summary = counts.map(
    ([severity, count]) => `${count} ${severity}${count === 1 || severity === 'info' ? '' : 's'}`,
  );
  const total = `${summary.join(', ')}\n`;
  if (format === 'github') return sorted.map(annotation).join('') + total;
  return [overview(sorted.filter(isChosen), colour), findingsText(rest, colour), total]
    .filter(Boolean)
    .join('\n');
}

function byPlace({ file = '', line = 0 }: Place, other: Place): number {
  const otherFile = other.file ?? '';
  if (file === otherFile) return line - (other.line ?? 0);
  return file < otherFile ? -1 : 1;
}

function annotation(found: Finding): string {
  const { code, severity, message, remedy, file, line, object, field } = found;
  const data = (text: string) => printable(text).replaceAll('%', '%25');
  const property = (text: string) => data(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
  const properties = Object.entries({ file, line, title: code }).flatMap(([key, value]) =>
    value === undefined ? [] : [`${key}=${property(String(value))}`],
  );
  const text = [object && showObject(object), field, sentence(message)].filter(Boolean).join(': ');
  return `::${severity === 'info' ? 'notice' : severity} ${properties.join(',')}::${data(text)}%0A${data(remedy)}\n`;
}
