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

export const invalid = (message: string, offset: number) =>
  new TextError('invalid-yaml', message, offset);
