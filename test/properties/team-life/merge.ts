/** Git's merge of two branches of a team's repository. */
import { isDeepStrictEqual } from 'node:util';
import { locking } from '../../../fn/testing/locks';
import { mergedLines } from '../edits';

const CONFLICT = Symbol('conflict');

function whole(base, ours, theirs) {
  if (isDeepStrictEqual(base, ours)) return theirs;
  return isDeepStrictEqual(base, theirs) || isDeepStrictEqual(ours, theirs) ? ours : CONFLICT;
}

function byKey(base, ours, theirs) {
  const entries = Object.keys({ ...base, ...ours, ...theirs })
    .map((key) => [key, whole(base[key], ours[key], theirs[key])])
    .filter(([, value]) => value !== undefined);
  return entries.some(([, value]) => value === CONFLICT) ? CONFLICT : Object.fromEntries(entries);
}

/** After a conflict the team mends the lock as its header says, which may stop and name two entries. */
function lockOf(base, ours, theirs) {
  const merged = mergedLines(base, ours, theirs);
  if (merged !== undefined) return merged;
  const { output, findings } = locking(`${ours}---\n${theirs}`);
  if (output === '' && findings[0].code !== 'lock-conflict') throw new Error(findings[0].message);
  return output || CONFLICT;
}

/** Undefined where people would have to choose. */
export function mergedRepo(...sides) {
  const mergers = { config: whole, lock: lockOf, files: byKey, output: byKey };
  const fields = Object.keys(sides[0]).map((field) => [
    field,
    (mergers[field] ?? byKey)(...sides.map((side) => side[field])),
  ]);
  return fields.some(([, value]) => value === CONFLICT) ? undefined : Object.fromEntries(fields);
}
