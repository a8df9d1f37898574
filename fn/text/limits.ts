import { TextError } from './error';

const MIB = 1024 * 1024;

/** Bounds on work, far above real use, within which a heap of 1 GB is enough. docs/limits.md states them. */
export const LIMITS = {
  inputBytes: 64 * MIB,
  /** No value can follow another without one of these, and each that is parsed takes memory. */
  separators: 1_500_000,
  /** Each may be planned, hydrated and checked. */
  objects: 25_000,
  documentBytes: 8 * MIB,
  /** The parser's trees grow with these, so a dense document takes 50 times the memory of a sparse one. */
  documentTokens: 1_000_000,
  depth: 200,
  /** The parser's own limit counts only scalars, so aliases of empty lists would pass it. */
  aliasedValues: 250_000,
};

const PROBLEMS: Record<keyof typeof LIMITS, string> = {
  inputBytes: `the input is larger than ${LIMITS.inputBytes / MIB} MiB`,
  separators: `the input has over ${LIMITS.separators} lines, commas, dashes and brackets`,
  objects: `the input has over ${LIMITS.objects} objects and templates`,
  documentBytes: `one document is larger than ${LIMITS.documentBytes / MIB} MiB`,
  documentTokens: `one document has over ${LIMITS.documentTokens} tokens`,
  depth: `nesting is deeper than ${LIMITS.depth} levels`,
  aliasedValues: `aliases expand to over ${LIMITS.aliasedValues} values`,
};

export function holdTo(limit: keyof typeof LIMITS, amount: number, offset = 0): void {
  if (amount > LIMITS[limit]) throw new TextError('limit-exceeded', PROBLEMS[limit], offset);
}

/** Gives a check of one input after another, against the limits on all of them together. */
export function inputLimiter(): (text: string) => void {
  const used = { inputBytes: 0, separators: 0, objects: 0 };
  return (text) => {
    holdTo('inputBytes', (used.inputBytes += text.length));
    const count = (limit: keyof typeof used, sign: string) => {
      for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1))
        holdTo(limit, ++used[limit]);
    };
    for (const separator of ['\n', ',', '[', '{', '- ']) count('separators', separator);
    count('objects', 'apiVersion');
  };
}
