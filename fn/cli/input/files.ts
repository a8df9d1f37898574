/** Reads one file, and turns the errors of doing so into findings. */
import { closeSync, fstatSync, openSync } from 'node:fs';
import { errorMessage, fail, Failure } from '../../findings/finding';
import type { Input } from '../../krm/stream';
import { TextError } from '../../text/error';
import { decode } from '../../text/read/encoding';
import { readAll, STDIN } from '../streams';

export const MANIFEST_FILE = /\.(?:ya?ml|json)$/i;

/** Whether a search skips a file or a folder of that name. */
export function isHidden(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** Cuts Node's `ENOENT: no such file or directory, open 'a.yaml'` down to `no such file or directory`. */
export function describeSystemError(error: unknown): string {
  return errorMessage(error).replace(/^E[A-Z]+: (.*?), \w+(?: '.*)?$/s, '$1');
}

/** Calls `read`, and reports any error in it as a finding about that file. */
export function withReadErrors<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure) throw error;
    if (error instanceof TextError) fail(error.code, { file }, { problem: error.message });
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      fail(
        'invalid-yaml',
        { file },
        { problem: 'The text is not valid UTF-8: save the file as UTF-8' },
      );
    }
    const problem = code === 'EISDIR' ? 'it is a folder' : describeSystemError(error);
    return fail('unreadable-input', { file }, { problem });
  }
}

/** Reads one file, or stdin for `-`. `budget` counts the bytes of a run's inputs against the size limit. */
export function readInput(path: string, budget = { used: 0 }): Input {
  const name = path === '-' ? 'stdin' : path;
  return withReadErrors(name, () => {
    const descriptor = path === '-' ? STDIN : openSync(path, 'r');
    try {
      const bytes = readAll(descriptor, budget.used);
      budget.used += bytes.length;
      const stats = fstatSync(descriptor);
      return { name, text: decode(bytes), mode: stats.isFile() ? stats.mode : undefined };
    } finally {
      if (path !== '-') closeSync(descriptor);
    }
  });
}
