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
  /** From here on they bound what a small input can be made to grow into. */
  aliasedInAll: 1_000_000,
  pods: 15_000,
  /** Each is planned with all the others in view. */
  podsInTrial: 500,
  findings: 200_000,
  outputBytes: 256 * MIB,
};
type Limit = keyof typeof LIMITS;

export const PROBLEMS: Record<Limit, string> = {
  inputBytes: `the input is larger than ${LIMITS.inputBytes / MIB} MiB`,
  separators: `the input has over ${LIMITS.separators} lines, commas, dashes and brackets`,
  objects: `the input has over ${LIMITS.objects} objects and templates`,
  documentBytes: `one document is larger than ${LIMITS.documentBytes / MIB} MiB`,
  documentTokens: `one document has over ${LIMITS.documentTokens} tokens`,
  depth: `nesting is deeper than ${LIMITS.depth} levels`,
  aliasedValues: `aliases expand to over ${LIMITS.aliasedValues} values`,
  aliasedInAll: `aliases add over ${LIMITS.aliasedInAll} values to the Experiments, or to the templates`,
  pods: `the trials have over ${LIMITS.pods} pod templates`,
  podsInTrial: `this trial has over ${LIMITS.podsInTrial} pod templates`,
  findings: `there are over ${LIMITS.findings} findings`,
  outputBytes: `the output would be larger than ${LIMITS.outputBytes / MIB} MiB`,
};

export function holdTo(limit: Limit, amount: number, offset = 0): void {
  if (amount > LIMITS[limit]) throw new TextError('limit-exceeded', PROBLEMS[limit], offset);
}

/** Gives a running total, which may not pass the limit. */
export function budgetOf(limit: Limit): (amount: number) => void {
  let used = 0;
  return (amount) => holdTo(limit, (used += amount));
}

/** Gives a check of one input after another, against the limits on all of them together. */
export function inputLimiter(): (text: string) => void {
  const bytes = budgetOf('inputBytes');
  const separators = budgetOf('separators');
  const objects = budgetOf('objects');
  return (text) => {
    bytes(text.length);
    const count = (spend: typeof bytes, sign: string) => {
      for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at + 1)) spend(1);
    };
    // A template in a quoted string has its line breaks escaped.
    for (const separator of ['\n', '\\n', ',', '[', '{', '- ']) count(separators, separator);
    count(objects, 'apiVersion');
  };
}
