/** YAML text that cannot be read or safely edited. `offset` is the error's position in that text. */
export class TextError extends Error {
  constructor(
    readonly code: 'invalid-yaml' | 'limit-exceeded' | 'edit-failed',
    message: string,
    readonly offset = 0,
  ) {
    super(message);
  }
}

/** Returns the result of `work`, or the error that it throws if that is of the expected class. */
export function resultOrError<T, E>(expected: new (...args: never[]) => E, work: () => T): T | E {
  try {
    return work();
  } catch (error) {
    if (error instanceof expected) return error;
    throw error;
  }
}

export function invalidYaml(message: string, offset: number): TextError {
  return new TextError('invalid-yaml', message, offset);
}
