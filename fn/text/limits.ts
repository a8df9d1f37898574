import { TextError } from './error';

const MIB = 1024 * 1024;

/**
 * Limits on the size of a run. They are far above real use, and within them a heap of 1 GB is
 * enough. docs/limits.md states them.
 */
export const LIMITS = {
  // Limits on what is read.
  inputBytes: 64 * MIB,
  /**
   * Line breaks, commas, dashes and opening brackets. YAML needs one between any two values, so
   * this limits the number of values, and with it the memory that parsing them takes.
   */
  separators: 1_500_000,
  /** Objects and templates, each of which may have to be planned, hydrated and checked. */
  objects: 25_000,
  documentBytes: 8 * MIB,
  /** The parser's trees grow with the tokens. A dense document takes 50 times the memory of a sparse one. */
  documentTokens: 1_000_000,
  depth: 200,
  /**
   * The values that the aliases of one document expand to. The parser's own limit counts only
   * scalars, so it would not stop aliases of empty lists.
   */
  aliasedValues: 250_000,

  // Limits on what a small input can be made to grow into.
  /** The values that aliases expand to in all the Experiments together, or in all the templates. */
  aliasedInAll: 1_000_000,
  /** The pod templates of all trials together. */
  pods: 15_000,
  /** The pod templates of one trial. This is lower because the plan for each looks at all the others. */
  podsInTrial: 500,
  findings: 200_000,
  outputBytes: 256 * MIB,
};
type Limit = keyof typeof LIMITS;

/** What the user is told when each limit is exceeded. */
export const LIMIT_MESSAGES: Record<Limit, string> = {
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

/** Throws if `amount` is over the limit. `offset` is the position in the text that the error names. */
export function enforceLimit(limit: Limit, amount: number, offset = 0): void {
  if (amount > LIMITS[limit]) throw new TextError('limit-exceeded', LIMIT_MESSAGES[limit], offset);
}

/** Returns a function that adds to a running total, and throws when the total is over the limit. */
export function createLimitCounter(limit: Limit): (amount: number) => void {
  let total = 0;
  return (amount) => {
    total += amount;
    enforceLimit(limit, total);
  };
}

/** The list has an escaped line break too, because a template in a quoted string is written with those. */
const SEPARATORS = ['\n', '\\n', ',', '[', '{', '- '];

/** Returns a function to call with each input. It throws when the inputs together are over a limit. */
export function createInputLimitCheck(): (text: string) => void {
  const addBytes = createLimitCounter('inputBytes');
  const addSeparators = createLimitCounter('separators');
  const addObjects = createLimitCounter('objects');
  return (text) => {
    addBytes(text.length);
    for (const separator of SEPARATORS) countOccurrences(text, separator, addSeparators);
    countOccurrences(text, 'apiVersion', addObjects);
  };
}

/** Adds the occurrences one by one, so that the search stops as soon as the limit is exceeded. */
function countOccurrences(text: string, part: string, add: (amount: number) => void): void {
  for (let offset = text.indexOf(part); offset >= 0; offset = text.indexOf(part, offset + 1)) {
    add(1);
  }
}
