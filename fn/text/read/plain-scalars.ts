/** What an unquoted scalar means to Kubernetes, whose reader is Go's and follows YAML 1.1. */
import type { Json } from '../json';

const spellings = (value: Json, words: string) =>
  words.split(' ').map((word) => [word, value] as const);

const KEYWORDS = new Map([
  ...spellings(true, 'true True TRUE y Y yes Yes YES on On ON'),
  ...spellings(false, 'false False FALSE n N no No NO off Off OFF'),
  ...spellings(null, 'null Null NULL ~'),
  ...spellings(Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...spellings(-Infinity, '-.inf -.Inf -.INF'),
  ...spellings(NaN, '.nan .NaN .NAN'),
]);
const NUMBER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i;

export function plainValue(source: string): Json {
  if (source === '') return null;
  const keyword = KEYWORDS.get(source);
  if (keyword !== undefined) return keyword;
  if (!/^[-+.\d]/.test(source)) return source;
  const [, sign, digits] = NUMBER.exec(source.replaceAll('_', '')) ?? [];
  if (digits === undefined) return source;
  const size = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  // One that is too large for a float, such as the commit 12e4567, stays a string.
  if (size === Infinity) return source;
  return sign === '-' ? -size : size;
}
