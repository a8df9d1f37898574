/** Kubernetes' quantities, such as `500m` and `1Gi`. */
import type { Json } from '../../text/json';
import { memoize } from '../../text/memoize';

const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:([numkMGTPE]?)|([KMGTPE])i|[eE]([+-]?\d{1,3}))$/;
const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY = ['', 'K', 'M', 'G', 'T', 'P', 'E'];
const UNIT = 10n ** 9n;

export interface Quantity {
  /** In billionths, the least that Kubernetes tells apart. */
  amount: bigint;
  /** The one spelling of that amount, in the same family of suffixes. */
  canonical: string;
  /** Go writes it back as it was written. It takes a few spellings for canonical that are not. */
  isKept: boolean;
}

export function quantityOf(value: Json | undefined): Quantity | undefined {
  const isScalar = typeof value === 'string' || typeof value === 'number';
  return isScalar ? parse(String(value)) : undefined;
}

const parse = memoize((text): Quantity | undefined => {
  const match = SYNTAX.exec(text.trim());
  if (!match?.[0]) return undefined;
  const [, sign, whole = '', fraction = '', decimal, binary, exponent] = match;
  const power = decimal === undefined ? Number(exponent ?? 0) : 3 * DECIMAL.indexOf(decimal) - 9;
  const scale = power - fraction.length;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(BINARY.indexOf(binary ?? ''));
  const divisor = 10n ** BigInt(Math.max(-9 - scale, 0));
  const size = (digits * 10n ** BigInt(Math.max(scale + 9, 0)) + divisor - 1n) / divisor;
  const isBinary = binary !== undefined && size >= 1024n * UNIT && size % UNIT === 0n;
  const spelling = isBinary ? inBinary(size / UNIT) : inDecimal(size, exponent !== undefined);
  const canonical = sign === '-' && size > 0n ? `-${spelling}` : spelling;
  const passesForCanonical = binary
    ? fraction === '' && Number(whole) % 8 !== 0
    : scale % 3 === 0 && scale >= -9 && Number(whole) > 0 && !(whole + fraction).endsWith('000');
  return {
    amount: sign === '-' ? -size : size,
    canonical,
    isKept: text === canonical || (passesForCanonical && text === text.trim()),
  };
});

/** How often a number can be divided by a base, up to a limit, and what is left of it. */
function factored(number: bigint, base: bigint, most: number): [bigint, number] {
  let rest = number;
  let times = 0;
  for (; rest % base === 0n && times < most; times++) rest /= base;
  return [rest, times];
}

function inBinary(units: bigint): string {
  const [rest, times] = factored(units, 1024n, BINARY.length - 1);
  return times === 0 ? String(rest) : `${rest}${BINARY[times] ?? ''}i`;
}

function inDecimal(size: bigint, hasExponent: boolean): string {
  if (size === 0n) return '0';
  const [rest, times] = factored(size, 1000n, hasExponent ? Infinity : DECIMAL.length - 1);
  return hasExponent && times !== 3 ? `${rest}e${3 * times - 9}` : `${rest}${DECIMAL[times] ?? ''}`;
}
