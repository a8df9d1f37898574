/**
 * Formats findings as text, as JSON and as GitHub annotations. Text from the input is escaped, so
 * that it cannot act on a terminal or a CI log.
 */
import { CODES, catalogueEntry } from '../findings/catalogue';
import { SEVERITIES, type Severity } from '../findings/entry';
import { type Finding, formatObject, type Place } from '../findings/finding';
import { withFullStop } from '../krm/results';
import { groupBy } from '../text/groups';
import { unicodeEscape } from '../text/scalars';

export const FORMATS = ['text', 'json', 'github'] as const;
export type Format = (typeof FORMATS)[number];

/** The ANSI codes for each part of a line. */
const COLOURS = { error: '1;31', warning: '1;33', info: '36', place: '1', hint: '2' };
/** How many places are listed for an info that applies in several. */
const MAX_INFO_PLACES = 3;
/** Names in the overview are padded to the longest one, but not beyond this. */
const MAX_NAME_WIDTH = 60;
/** Starts the line of a finding that is in no file. */
const PROGRAM = 'katib-hydrate';

/** Whether every command prints this finding, with its remedy. Only `check` prints the others. */
export function isShownByEveryCommand({ severity, code }: Finding): boolean {
  return severity !== 'info' || catalogueEntry(code).isUrgent === true;
}

/** Shows control characters and direction overrides as escapes. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, unicodeEscape);
}

/** What `check` prints. */
export function formatCheckOutput(
  findings: readonly Finding[],
  format: Format,
  colour: boolean,
): string {
  const sorted = SEVERITIES.flatMap((severity) => withSeverity(findings, severity).sort(byPlace));
  if (format === 'json') return jsonReport(sorted);
  if (format === 'github') return githubReport(sorted);
  return textReport(sorted, colour);
}

function jsonReport(findings: readonly Finding[]): string {
  const counts = SEVERITIES.map((severity) => [severity, withSeverity(findings, severity).length]);
  const json = JSON.stringify(
    { findings: findings.map(publicFields), summary: Object.fromEntries(counts) as object },
    null,
    2,
  );
  return `${json.split('\n').map(escapeControlCharacters).join('\n')}\n`;
}

/** Programs read the JSON, so it has none of the flags that only steer this program. */
function publicFields(found: Finding): Finding {
  const { code, severity, message, remedy, object, field, file, line, index } = found;
  return { code, severity, message, remedy, object, field, file, line, index };
}

function githubReport(findings: readonly Finding[]): string {
  const { listed, assumptions } = foldRoutineInfos(findings);
  const lines = listed.map(githubAnnotation);
  if (assumptions) {
    const title = escapeGithubProperty(assumptions.codes);
    lines.push(`::notice title=${title}::${escapeGithubData(assumptions.message)}\n`);
  }
  return lines.join('') + totalsLine(listed, assumptions);
}

function textReport(findings: readonly Finding[], colour: boolean): string {
  // The chosen modes are printed as an overview at the top, and are not counted as findings.
  const modes = findings.filter(({ code }) => code === 'modes-chosen');
  const others = findings.filter(({ code }) => code !== 'modes-chosen');
  const { listed, assumptions } = foldRoutineInfos(others);
  let body = formatFindings(listed, colour);
  if (assumptions) {
    const { message, codes } = assumptions;
    body += `${headline({ place: PROGRAM, severity: 'info', message, codes }, colour)}\n`;
  }
  const parts = [modesOverview(modes, colour), body, totalsLine(listed, assumptions)];
  return parts.filter(Boolean).join('\n');
}

/** The one line that stands for all the routine infos of a run. */
interface Assumptions {
  message: string;
  /** The codes of those infos, with commas between. */
  codes: string;
}

/**
 * Whether a finding is an info that nearly every input draws. One that names no object is about
 * something that the user wrote in the config, so it is never routine.
 */
function isRoutine({ code, severity, object, isUnusual }: Finding): boolean {
  if (severity !== 'info' || object === undefined || isUnusual) return false;
  return catalogueEntry(code).routineAssumption !== undefined;
}

/** Splits findings into those to list one by one, and a single line for the routine infos. */
function foldRoutineInfos(findings: readonly Finding[]): {
  listed: Finding[];
  assumptions?: Assumptions;
} {
  const listed = findings.filter((found) => !isRoutine(found));
  const drawn = new Set(findings.filter(isRoutine).map(({ code }) => code));
  if (drawn.size === 0) return { listed };
  // The catalogue's order keeps the line the same whatever the order of the input.
  const codes = CODES.filter((code) => drawn.has(code));
  const clauses = codes.map((code) => `that ${catalogueEntry(code).routineAssumption ?? ''}`);
  const message = `Assumed ${joinClauses(clauses)}. For details, run check with --format json.`;
  return { listed, assumptions: { message, codes: codes.join(', ') } };
}

function joinClauses(clauses: readonly string[]): string {
  if (clauses.length === 1) return clauses.join('');
  return `${clauses.slice(0, -1).join(', ')}, and ${clauses.at(-1) ?? ''}`;
}

/** The line of assumptions counts as one info, since that is what the reader sees. */
function totalsLine(listed: readonly Finding[], assumptions: Assumptions | undefined): string {
  const count = (severity: Severity) => withSeverity(listed, severity).length;
  const plural = (severity: Severity) =>
    `${count(severity)} ${severity}${count(severity) === 1 ? '' : 's'}`;
  const infos = count('info') + (assumptions ? 1 : 0);
  return `${plural('error')}, ${plural('warning')}, ${infos} info\n`;
}

/** Findings that differ only in their places are printed once, where the first of them comes. */
export function formatFindings(findings: readonly Finding[], colour: boolean): string {
  const groups = groupBy(
    findings,
    ({ code, severity, message, remedy }) => `${code} ${severity} ${message} ${remedy}`,
  );
  return Array.from(groups.values(), (group) => groupText(group, colour)).join('');
}

function groupText([first, ...others]: [Finding, ...Finding[]], colour: boolean): string {
  const { code, severity, message, remedy } = first;
  const place = fileAndLine(first) || PROGRAM;
  const lines = [headline({ place, severity, message, codes: code }, colour)];
  const subject = objectAndField(first);
  if (subject) lines.push(`  in:  ${escapeControlCharacters(subject)}`);

  // Every warning and error has to be fixed, so all of their places are listed.
  const listed = severity === 'info' ? others.slice(0, MAX_INFO_PLACES - 1) : others;
  for (const other of listed) {
    const where = [objectAndField(other), fileAndLine(other)].filter(Boolean).join(' at ');
    lines.push(`  and: ${escapeControlCharacters(where)}`);
  }
  if (listed.length < others.length) lines.push(`  and: ${others.length - listed.length} more`);
  if (isShownByEveryCommand(first)) lines.push(`  fix: ${remedy}`);
  return `${lines.join('\n')}\n`;
}

/** The first line of a finding: `PLACE: SEVERITY: MESSAGE [CODES]`. */
function headline(
  parts: { place: string; severity: Severity; message: string; codes: string },
  colour: boolean,
): string {
  const place = paint('place', `${escapeLineStart(parts.place)}:`, colour);
  const severity = paint(parts.severity, parts.severity, colour);
  const codes = paint('hint', `[${parts.codes}]`, colour);
  return `${place} ${severity}: ${escapeControlCharacters(withFullStop(parts.message))} ${codes}`;
}

/** One line for each Experiment, Trial and shared template, with the modes that were chosen for it. */
function modesOverview(modes: readonly Finding[], colour: boolean): string {
  const rows = modes.map(({ object, field, message }) => {
    // A ConfigMap can hold several templates, which only the field tells apart.
    const subject = object?.kind === 'ConfigMap' ? { object, field } : { object };
    return { name: escapeLineStart(objectAndField(subject)), message };
  });
  const longest = rows.reduce((most, { name }) => Math.max(most, name.length), 0);
  const width = Math.min(longest, MAX_NAME_WIDTH);
  return rows
    .map(
      ({ name, message }) =>
        `${paint('place', name.padEnd(width), colour)}  ${escapeControlCharacters(message)}\n`,
    )
    .join('');
}

function githubAnnotation(found: Finding): string {
  const { code, severity, message, remedy, file, line, object, field } = found;
  const level = severity === 'info' ? 'notice' : severity;
  const properties = Object.entries({ file, line, title: code })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escapeGithubProperty(String(value))}`);
  const text = [object && formatObject(object), field, withFullStop(message)]
    .filter(Boolean)
    .join(': ');
  return `::${level} ${properties.join(',')}::${escapeGithubData(text)}%0A${escapeGithubData(remedy)}\n`;
}

function escapeGithubData(text: string): string {
  return escapeControlCharacters(text).replaceAll('%', '%25');
}

function escapeGithubProperty(text: string): string {
  return escapeGithubData(text).replaceAll(':', '%3A').replaceAll(',', '%2C');
}

/** GitHub Actions takes a line that starts with two colons for a command, so `./` is put before it. */
function escapeLineStart(text: string): string {
  return escapeControlCharacters(text).replace(/^\s*::/, './$&');
}

function paint(role: keyof typeof COLOURS, text: string, colour: boolean): string {
  return colour ? `\x1b[${COLOURS[role]}m${text}\x1b[0m` : text;
}

function fileAndLine({ file, line }: Place): string {
  return [file, line].filter(Boolean).join(':');
}

function objectAndField({ object, field }: Place): string {
  return [object && formatObject(object), field].filter(Boolean).join(', ');
}

function withSeverity(findings: readonly Finding[], severity: Severity): Finding[] {
  return findings.filter((found) => found.severity === severity);
}

function byPlace({ file = '', line = 0 }: Place, other: Place): number {
  const otherFile = other.file ?? '';
  if (file === otherFile) return line - (other.line ?? 0);
  return file < otherFile ? -1 : 1;
}
