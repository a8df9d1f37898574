/**
 * An entry's additions as text, a line for each: a verb, a path, and then a value in JSON or a
 * second path. No kustomize transformer or image bot looks into such a string.
 */
import { parseJson, type Path, showPath, startsWith } from '../../text/json';
import { unicodeEscape } from '../../text/scalars';
import type { Addition } from '../additions';
import { JOB_PATH } from '../stored-spec';

/** The steps of a path as `showPath` writes them: `.key`, `[0]` or `["any key"]`. */
const STEP = String.raw`\.?([\w-]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]`;
const STEPS = new RegExp(STEP, 'g');
const LINE = /^(\w+) ((?:[^ "]|"(?:[^"\\]|\\.)*")+)(?: (.+))?$/;

/** Most paths lead into the trial's job, so they start with this word in place of the way there. */
const JOB = 'job';

export function linesOf(additions: readonly Addition[]): string {
  // YAML takes some characters for line breaks, or refuses them, where JSON does not.
  return additions
    .map((addition) => `${lineOf(addition).replace(/[^ -~]/g, unicodeEscape)}\n`)
    .join('');
}

function lineOf(addition: Addition): string {
  const start = `${addition.verb} ${pathText(addition.path)}`;
  if (addition.verb === 'remove') return start;
  if (addition.verb === 'move') return `${start} ${pathText(addition.from)}`;
  return `${start} ${JSON.stringify(addition.value)}`;
}

/** Undefined if a line is not one that `linesOf` writes. */
export function additionsIn(lines: string): Addition[] | undefined {
  const additions = lines.split('\n').filter(Boolean).map(additionIn);
  return additions.every((addition) => addition !== undefined) ? additions : undefined;
}

function additionIn(line: string): Addition | undefined {
  const [, verb, shownPath = '', rest = ''] = LINE.exec(line) ?? [];
  const path = pathIn(shownPath);
  if (verb === 'remove') return { verb, path };
  if (verb === 'move') return { verb, path, from: pathIn(rest) };
  const value = parseJson(rest);
  if (verb === 'set' && value !== undefined) return { verb, path, value };
  if (verb === 'insert' && Array.isArray(value)) return { verb, path, value };
  return undefined;
}

export function pathText(path: Path): string {
  return showPath(startsWith(path, JOB_PATH) ? [JOB, ...path.slice(JOB_PATH.length)] : path);
}

export function pathIn(text: string): Path {
  const path = Array.from(text.matchAll(STEPS), ([, key, bracketed = '']) => {
    const step = key ?? parseJson(bracketed);
    return typeof step === 'number' || typeof step === 'string' ? step : '';
  });
  return path[0] === JOB ? [...JOB_PATH, ...path.slice(1)] : path;
}
