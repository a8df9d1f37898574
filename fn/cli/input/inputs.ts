import { closeSync, openSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fail, Failure, messageOf } from '../../findings/finding';
import type { Input } from '../../krm/stream';
import { decode } from '../../text/read/encoding';
import { TextError } from '../../text/error';
import { readAll, STDIN } from '../streams';

const MANIFEST_FILE = /\.(?:ya?ml|json)$/i;

/** Node's messages repeat the code, the call and the path around the part that people need. */
export function systemProblem(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: (.*?), \w+(?: '.*)?$/s, '$1');
}

/** Reads files, folders and `-` for stdin, each file once and folders in name order. */
export class InputReader {
  private readonly inputs: Input[] = [];
  private readonly seen = new Set<string>();
  private bytes = 0;

  /** `excluded` is a folder that searches do not enter: the one being written to. */
  constructor(private readonly excluded?: string) {}

  read(paths: readonly string[]): Input[] {
    for (const path of paths) this.add(path, false);
    return this.inputs;
  }

  private add(path: string, found: boolean): void {
    const name = path === '-' ? 'stdin' : path;
    try {
      if (path === '-') this.addFile(STDIN, name, found);
      else this.addPath(path, found);
    } catch (error) {
      if (error instanceof Failure) throw error;
      if (error instanceof TextError) fail(error.code, { file: name }, { problem: error.message });
      fail('unreadable-input', { file: name }, { problem: systemProblem(error) });
    }
  }

  private addPath(path: string, found: boolean): void {
    // A search passes over other files, even links that lead nowhere.
    if (
      found &&
      !MANIFEST_FILE.test(path) &&
      !statSync(path, { throwIfNoEntry: false })?.isDirectory()
    )
      return;
    const stats = statSync(path);
    const identity = stats.isFile() || stats.isDirectory() ? realpathSync(path) : path;
    if (
      this.seen.has(identity) ||
      (found && this.excluded !== undefined && resolve(path) === resolve(this.excluded))
    )
      return;
    this.seen.add(identity);
    if (stats.isDirectory()) {
      const names = readdirSync(path).filter(
        (name) => !name.startsWith('.') && name !== 'node_modules',
      );
      for (const name of names.sort()) this.add(join(path, name), true);
      return;
    }
    const descriptor = openSync(path, 'r');
    try {
      this.addFile(descriptor, path, found);
    } finally {
      closeSync(descriptor);
    }
  }

  private addFile(descriptor: number, name: string, found: boolean): void {
    const bytes = readAll(descriptor, name, this.bytes);
    this.bytes += bytes.length;
    this.inputs.push({ name, text: decode(bytes), found });
  }
}

/** One file, or stdin. */
export function readInput(path: string): Input {
  const [input, second] = new InputReader().read([path]);
  return input && !second && !input.found
    ? input
    : fail('unreadable-input', { file: path }, { problem: 'it is a folder' });
}
