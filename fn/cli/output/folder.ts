/**
 * Writes a render into a folder that may hold other people's files too. All new text is on disk
 * before any file is replaced, and the index never lacks a file of ours, wherever the process stops.
 */
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fail, Failure } from '../../findings/finding';
import { systemProblem } from '../input/files';

/** Neither name ends in .yaml, so tools that apply the folder pass over them. */
const INDEX = '.katib-hydrate-files';
const STAGING = '.katib-hydrate-staging';
const INDEX_HEADER =
  '# The files that katib-hydrate wrote here, and may replace or remove. Commit this with them.';
const OUR_PATH = /^(?:[a-z0-9][a-z0-9-]*\/)*[a-z0-9-][\w.~-]*\.yaml$/;
const [NEW_MODE, ANY_MODE] = [0o666, 0o777];

export interface OutputFile {
  text: string;
  /** The permissions of its source, which may guard a Secret. The file gets none beyond them. */
  mode?: number | undefined;
}

export function writeFolder(folder: string, files: ReadonlyMap<string, OutputFile>): void {
  try {
    const earlier = readIndex(folder);
    for (const path of new Set([...earlier, ...files.keys()]))
      checkPath(folder, path, earlier.has(path));
    const created = mkdirSync(folder, { recursive: true });
    const staging = join(folder, STAGING);
    rmSync(staging, { recursive: true, force: true });
    try {
      replace(
        folder,
        stage(folder, files, earlier),
        [...earlier].filter((path) => !files.has(path)),
      );
    } catch (error) {
      if (created !== undefined) rmSync(created, { recursive: true, force: true });
      throw error;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    fail('unwritable-output', { file: folder }, { problem: systemProblem(error) });
  }
}

function statsOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

/** The paths that a folder's index lists, which have yet to be checked. */
export function listedIn(folder: string): string[] {
  const file = join(folder, INDEX);
  const lines = statsOf(file)?.isFile() ? readFileSync(file, 'utf8').split(/\r?\n/) : [];
  return lines.filter((line) => line !== '' && !line.startsWith('#'));
}

function readIndex(folder: string): Set<string> {
  const file = join(folder, INDEX);
  if (statsOf(file)?.isFile() === false)
    fail('unwritable-output', { file }, { problem: 'it is not a plain file' });
  const paths = listedIn(folder);
  const strange = paths.find((path) => !OUR_PATH.test(path));
  if (strange !== undefined)
    fail(
      'unwritable-output',
      { file },
      { problem: `it lists "${strange}", which no render would write` },
    );
  return new Set(paths);
}

function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [parent, ...parentsOf(parent)];
}

function checkPath(folder: string, path: string, isOurs: boolean): void {
  const refuse = (name: string, problem: string) =>
    fail('unwritable-output', { file: join(folder, name) }, { problem });
  for (const parent of parentsOf(path).reverse()) {
    if (statsOf(join(folder, parent))?.isDirectory() === false)
      refuse(parent, 'it is a link or a file, where a folder is needed');
  }
  const stats = statsOf(join(folder, path));
  if (stats && !(isOurs && stats.isFile()))
    refuse(path, 'something is there that an earlier render did not write');
}

interface Staged {
  /** The index of the old files and the new together, for the time in between. */
  interimIndex: string;
  finalIndex: string;
  moves: [from: string, path: string][];
}

function stage(
  folder: string,
  files: ReadonlyMap<string, OutputFile>,
  earlier: ReadonlySet<string>,
): Staged {
  mkdirSync(join(folder, STAGING));
  let count = 0;
  const staged = (path: string, { text, mode: allowed = ANY_MODE }: OutputFile) => {
    const file = join(folder, STAGING, String(count++));
    // A replaced file keeps what it may of its mode. The umask narrows only the first call.
    const present = statsOf(join(folder, path))?.mode;
    const mode = (present ?? NEW_MODE) & allowed;
    writeFileSync(file, text, { mode });
    if (present !== undefined) chmodSync(file, mode);
    return file;
  };
  const index = (paths: Iterable<string>) =>
    staged(INDEX, { text: [INDEX_HEADER, ...[...new Set(paths)].sort(), ''].join('\n') });
  const isCurrent = (path: string, { text, mode = ANY_MODE }: OutputFile) => {
    const stats = statsOf(join(folder, path));
    const isNarrow = stats !== undefined && (stats.mode & ANY_MODE & ~mode) === 0;
    return isNarrow && readFileSync(join(folder, path), 'utf8') === text;
  };
  const moves = [...files].flatMap(([path, file]): Staged['moves'] =>
    isCurrent(path, file) ? [] : [[staged(path, file), path]],
  );
  return {
    interimIndex: index([...earlier, ...files.keys()]),
    finalIndex: index(files.keys()),
    moves,
  };
}

function replace(
  folder: string,
  { interimIndex, finalIndex, moves }: Staged,
  stale: readonly string[],
): void {
  for (const [, path] of moves) mkdirSync(dirname(join(folder, path)), { recursive: true });
  renameSync(interimIndex, join(folder, INDEX));
  for (const [from, path] of moves) renameSync(from, join(folder, path));
  for (const path of stale) rmSync(join(folder, path), { force: true });
  for (const parent of stale.flatMap(parentsOf)) removeIfEmpty(join(folder, parent));
  renameSync(finalIndex, join(folder, INDEX));
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds other files, or is gone already.
  }
}
