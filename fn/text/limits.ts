export const MIB = 1024 * 1024;

/** Bounds on work and memory, far above real use. docs/limits.md states them. */
export const LIMITS = {
  inputBytes: 128 * MIB,
  /** Parsing takes far more memory than the text, and grows with the count of tokens. */
  documentTokens: 4_000_000,
  depth: 200,
  /** Values that aliases add to one document, a long string counting by its length. */
  aliasedValues: 250_000,
};
