/** The hash by which a record knows a value. Records hold it, so it cannot change. */
import { isMap, type Json } from '../text/json';

const OFFSET_BASIS = 0x811c9dc5 | 0;
const PRIME = 0x01000193;

/** FNV-1a over a form that no reformatting changes. It detects edits; it is no defence against anyone. */
export function hashOf(value: Json | undefined): string {
  const text = withSortedKeys(value ?? null);
  let hash = OFFSET_BASIS;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), PRIME);
  return (hash >>> 0).toString(36);
}

function withSortedKeys(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(withSortedKeys).join()}]`;
  if (!isMap(value)) return JSON.stringify(value);
  const pair = (key: string) => `${JSON.stringify(key)}:${withSortedKeys(value[key] ?? null)}`;
  return `{${Object.keys(value).sort().map(pair).join()}}`;
}
