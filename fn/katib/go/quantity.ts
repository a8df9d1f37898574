/** Parses and formats Kubernetes' quantities, such as `500m` and `1Gi`, as its Go type does. */
import type { Json } from '../../text/json';
import { memoize } from '../../text/memoize';

/** A sign, a whole part and a fraction, and then a decimal suffix, a binary suffix or an exponent. */
const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?(?:([numkMGTPE]?)|([KMGTPE])i|[eE]([+-]?\d{1,3}))$/;
/** The first stands for a billionth, and each is 1000 times the one before. */
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
/** Each is 1024 times the one before, and is written with an `i` after it. */
const BINARY_SUFFIXES = ['', 'K', 'M', 'G', 'T', 'P', 'E'];
const BILLION = 10n ** 9n;

export interface Quantity {
  /** The amount in billionths, which is Kubernetes' finest precision. */
  billionths: bigint;
  /** The canonical form of the amount, in the same family of suffixes. */
  canonical: string;
  /** Go writes the text back as it read it. That holds for the canonical form, and for a few others. */
  isWrittenBackUnchanged: boolean;
}

/** Undefined for a value that is not a quantity. */
export function parseQuantity(value: Json | undefined): Quantity | undefined {
  const isScalar = typeof value === 'string' || typeof value === 'number';
  return isScalar ? parse(String(value)) : undefined;
}

const parse = memoize((text): Quantity | undefined => {
  const match = SYNTAX.exec(text.trim());
  if (!match?.[0]) return undefined;
  const [, sign, whole = '', fraction = '', decimalSuffix, binarySuffix, exponent] = match;
  const digits = whole + fraction;
  const powerOfTen =
    decimalSuffix === undefined
      ? Number(exponent ?? 0)
      : 3 * DECIMAL_SUFFIXES.indexOf(decimalSuffix) - 9;
  const scale = powerOfTen - fraction.length;
  const binaryFactor = 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binarySuffix ?? ''));
  const billionths = toBillionths(BigInt(digits) * binaryFactor, scale);

  // Kubernetes keeps a binary suffix only for a whole amount of at least 1024.
  const staysBinary =
    binarySuffix !== undefined && billionths >= 1024n * BILLION && billionths % BILLION === 0n;
  const unsigned = staysBinary
    ? formatBinary(billionths / BILLION)
    : formatDecimal(billionths, exponent === undefined ? 'suffix' : 'exponent');
  const canonical = sign === '-' && billionths > 0n ? `-${unsigned}` : unsigned;

  // Go's parser keeps the text if it passes this quick test, which also lets `1.234G` through.
  const looksCanonical = binarySuffix
    ? fraction === '' && Number(whole) % 8 !== 0
    : scale % 3 === 0 && scale >= -9 && Number(whole) > 0 && !digits.endsWith('000');
  return {
    billionths: sign === '-' ? -billionths : billionths,
    canonical,
    isWrittenBackUnchanged: text === canonical || (looksCanonical && text === text.trim()),
  };
});

/** `number` times ten to the power of `scale`, in billionths. As in Kubernetes, it is rounded up. */
function toBillionths(number: bigint, scale: number): bigint {
  const shift = scale + 9;
  if (shift >= 0) return number * 10n ** BigInt(shift);
  const divisor = 10n ** BigInt(-shift);
  return (number + divisor - 1n) / divisor;
}

/** Writes a number as `mantissa` times `base` to the `power`, with the highest power up to `maxPower`. */
function factorOut(number: bigint, base: bigint, maxPower: number) {
  let mantissa = number;
  let power = 0;
  while (mantissa % base === 0n && power < maxPower) {
    mantissa /= base;
    power++;
  }
  return { mantissa, power };
}

function formatBinary(units: bigint): string {
  const { mantissa, power } = factorOut(units, 1024n, BINARY_SUFFIXES.length - 1);
  return power === 0 ? String(mantissa) : `${mantissa}${BINARY_SUFFIXES[power] ?? ''}i`;
}

function formatDecimal(billionths: bigint, notation: 'suffix' | 'exponent'): string {
  if (billionths === 0n) return '0';
  if (notation === 'suffix') {
    const { mantissa, power } = factorOut(billionths, 1000n, DECIMAL_SUFFIXES.length - 1);
    return `${mantissa}${DECIMAL_SUFFIXES[power] ?? ''}`;
  }
  const { mantissa, power } = factorOut(billionths, 1000n, Infinity);
  const exponent = 3 * power - 9;
  return exponent === 0 ? String(mantissa) : `${mantissa}e${exponent}`;
}
