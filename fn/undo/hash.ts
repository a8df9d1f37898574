/** The hash by which a record knows a value. Records hold it, so it cannot change. */
import type { Json } from '../text/json';
import { memoize } from '../text/memoize';

const OFFSET_BASIS = 0x811c9dc5 | 0;
const PRIME = 0x01000193;

/** FNV-1a over a form that no reformatting changes. It detects edits; it is no defence against anyone. */
export function hashOf(value: Json | undefined): string {
  return typeof value === 'string' ? hashOfString(value) : hashOfAny(value ?? null);
}

const hashOfAny = (value: Json) => (afterValue(OFFSET_BASIS, value) >>> 0).toString(36);
const hashOfString = memoize((text) => hashOfAny(text));
const quoted = memoize((text) => JSON.stringify(text));

/** That form is compact JSON with sorted keys. It is fed in pieces, and never put together. */
function afterValue(start: number, value: Json): number {
  if (typeof value === 'string') return afterText(start, quoted(value));
  if (typeof value !== 'object' || value === null) return afterText(start, JSON.stringify(value));
  if (Array.isArray(value)) {
    const items = value.reduce<number>(
      (hash, item, index) => afterValue(index > 0 ? afterText(hash, ',') : hash, item),
      afterText(start, '['),
    );
    return afterText(items, ']');
  }
  const pairs = Object.keys(value)
    .sort()
    .reduce(
      (hash, key, index) => {
        const named = afterText(index > 0 ? afterText(hash, ',') : hash, quoted(key));
        return afterValue(afterText(named, ':'), value[key] ?? null);
      },
      afterText(start, '{'),
    );
  return afterText(pairs, '}');
}

function afterText(start: number, text: string): number {
  let hash = start;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), PRIME);
  return hash;
}
