import type { Json } from './json';

/** Whether any string in a value passes the test, at any depth. The keys of maps count as strings. */
export function someString(value: Json | undefined, test: (text: string) => boolean): boolean {
  if (typeof value === 'string') return test(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some((item) => someString(item, test));
  return Object.entries(value).some(([key, item]) => test(key) || someString(item, test));
}
