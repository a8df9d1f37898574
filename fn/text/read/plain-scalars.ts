/** What an unquoted scalar means to Kubernetes, whose reader is Go's and follows YAML 1.1. */
import type { Json } from '../json';

const keywordsFor = (value: Json, words: string) =>
  words.split(' ').map((word) => [word, value] as const);

const KEYWORDS = new Map([
  ...keywordsFor(true, 'true True TRUE y Y yes Yes YES on On ON'),
  ...keywordsFor(false, 'false False FALSE n N no No NO off Off OFF'),
  ...keywordsFor(null, 'null Null NULL ~'),
  ...keywordsFor(Infinity, '.inf .Inf .INF +.inf +.Inf +.INF'),
  ...keywordsFor(-Infinity, '-.inf -.Inf -.INF'),
  ...keywordsFor(NaN, '.nan .NaN .NAN'),
]);
const NUMBER = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?)$/i;

export function plainValue(text: string): Json {
  if (text === '') return null;
  const keyword = KEYWORDS.get(text);
  if (keyword !== undefined) return keyword;
  if (!/^[-+.\d]/.test(text)) return text;
  const [, sign, digits] = NUMBER.exec(text.replaceAll('_', '')) ?? [];
  if (digits === undefined) return text;
  const magnitude = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  // A number that is too large for a float, such as the commit hash 12e4567, stays a string.
  if (magnitude === Infinity) return text;
  return sign === '-' ? -magnitude : magnitude;
}
