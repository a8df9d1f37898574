/** YAML text that cannot be read or safely edited. `offset` is into that text. */
export class TextError extends Error {
  constructor(
    readonly code: 'invalid-yaml' | 'limit-exceeded' | 'edit-failed',
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

/** The result of some work, or the error if it throws one of that class. */
export function caught<T, E>(expected: new (...args: never[]) => E, work: () => T): T | E {
  try {
    return work();
  } catch (error) {
    if (error instanceof expected) return error;
    throw error;
  }
}

export const invalid = (message: string, offset: number) =>
  new TextError('invalid-yaml', message, offset);
