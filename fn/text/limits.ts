import { TextError } from './error';

export const MIB = 1024 * 1024;

/** Bounds on work and memory, far above real use. docs/limits.md states them. */
export const LIMITS = {
  inputBytes: 128 * MIB,
  /** Parsing takes far more memory than the text, and grows with the count of tokens. */
  documentTokens: 1_000_000,
  depth: 200,
  /** Values that aliases add to one document. */
  aliasedValues: 250_000,
};

/** A long scalar counts as several values. */
export function extraValuesIn(characters: number): number {
  return Math.floor(characters / 100);
}

const PROBLEMS = {
  documentTokens: `one document has over ${LIMITS.documentTokens} tokens`,
  depth: `nesting is deeper than ${LIMITS.depth} levels`,
  aliasedValues: `aliases expand to over ${LIMITS.aliasedValues} values`,
};

export type DocumentLimit = keyof typeof PROBLEMS;

export function overLimit(limit: DocumentLimit, offset = 0): TextError {
  return new TextError('limit-exceeded', PROBLEMS[limit], offset);
}
