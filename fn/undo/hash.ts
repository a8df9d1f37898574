/** The hash by which an undo record identifies a value. Stored records contain it, so the algorithm must never change. */
import { isMap, type Json } from '../text/json';

const OFFSET_BASIS = 0x811c9dc5 | 0;
const PRIME = 0x01000193;

/**
 * 32-bit FNV-1a over the value's JSON with sorted keys, so that reformatting does not change it. It
 * detects accidental edits, and is no defence against an attacker.
 */
export function hashOf(value: Json | undefined): string {
  const text = toSortedJson(value ?? null);
  let hash = OFFSET_BASIS;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), PRIME);
  }
  return (hash >>> 0).toString(36);
}

function toSortedJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(toSortedJson).join()}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const pair = (key: string) => `${JSON.stringify(key)}:${toSortedJson(value[key] ?? null)}`;
  return `{${Object.keys(value).sort().map(pair).join()}}`;
}
