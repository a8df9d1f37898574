/**
 * Formats and parses the additions of a lock's entry. Each is one line: a verb, a path, and then a
 * value in JSON or a second path. They are stored as one string and not as YAML, because no
 * kustomize transformer or bot that updates images looks inside a string.
 */
import { formatFieldPath, parseJson, type Path, pathStartsWith } from '../../text/json';
import { unicodeEscape } from '../../text/scalars';
import type { Addition } from '../additions';
import { JOB_PATH } from '../stored-spec';

/** The steps of a path as `formatFieldPath` writes them: `.key`, `[0]` or `["any key"]`. */
const STEP = String.raw`\.?([\w-]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]`;
const STEPS = new RegExp(STEP, 'g');
/** `VERB PATH` or `VERB PATH REST`. The path has spaces only inside quotes. */
const LINE = /^(\w+) ((?:[^ "]|"(?:[^"\\]|\\.)*")+)(?: (.+))?$/;

/** Most paths lead into the trial's job, so this word stands for `spec.trialTemplate.trialSpec`. */
const JOB = 'job';

export function formatAdditions(additions: readonly Addition[]): string {
  // All but printable ASCII is escaped. JSON allows characters that YAML refuses or takes for line breaks.
  return additions
    .map((addition) => `${formatAddition(addition).replace(/[^ -~]/g, unicodeEscape)}\n`)
    .join('');
}

function formatAddition(addition: Addition): string {
  const start = `${addition.verb} ${formatPath(addition.path)}`;
  if (addition.verb === 'remove') return start;
  if (addition.verb === 'move') return `${start} ${formatPath(addition.from)}`;
  return `${start} ${JSON.stringify(addition.value)}`;
}

/** Returns undefined if any line is not in the form that `formatAdditions` writes. */
export function parseAdditions(lines: string): Addition[] | undefined {
  const additions = lines.split('\n').filter(Boolean).map(parseAddition);
  return additions.every((addition) => addition !== undefined) ? additions : undefined;
}

function parseAddition(line: string): Addition | undefined {
  const [, verb, pathText = '', rest = ''] = LINE.exec(line) ?? [];
  const path = parsePath(pathText);
  if (verb === 'remove') return { verb, path };
  if (verb === 'move') return { verb, path, from: parsePath(rest) };
  const value = parseJson(rest);
  if (verb === 'set' && value !== undefined) return { verb, path, value };
  if (verb === 'insert' && Array.isArray(value)) return { verb, path, value };
  return undefined;
}

export function formatPath(path: Path): string {
  return formatFieldPath(
    pathStartsWith(path, JOB_PATH) ? [JOB, ...path.slice(JOB_PATH.length)] : path,
  );
}

export function parsePath(text: string): Path {
  const path = Array.from(text.matchAll(STEPS), ([, key, bracketed = '']) => {
    const step = key ?? parseJson(bracketed);
    return typeof step === 'number' || typeof step === 'string' ? step : '';
  });
  return path[0] === JOB ? [...JOB_PATH, ...path.slice(1)] : path;
}
