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
  writeFileSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fail, Failure } from '../../findings/finding';
import { systemProblem } from '../input/files';
import { claimStaging } from './staging';

/** Its name does not end in .yaml, so tools that apply the folder pass over it. */
const INDEX = '.katib-hydrate-files';
const INDEX_HEADER =
  '# The files that katib-hydrate wrote here, and may replace or remove. Commit this with them.';
const OUR_PATH = /^(?:[a-z0-9][a-z0-9-]*\/)*[a-z0-9-][\w.~-]*\.yaml$/;
const NEW_MODE = 0o666;
const ANY_MODE = 0o777;

export interface OutputFile {
  text: string;
  /** The permissions of its source, which may guard a Secret. The file gets none beyond them. */
  mode?: number | undefined;
}

type Files = ReadonlyMap<string, OutputFile>;

export function writeFolder(folder: string, files: Files): void {
  try {
    const created = mkdirSync(folder, { recursive: true });
    const staging = claimStaging(folder);
    try {
      const earlier = readIndex(folder);
      for (const path of new Set([...earlier, ...files.keys()]))
        checkPath(folder, path, earlier.has(path));
      replace(folder, staging, files, earlier);
    } catch (error) {
      // Another render may have filled the folder since this one made it.
      if (created !== undefined && listedIn(folder).length === 0)
        rmSync(created, { recursive: true, force: true });
      throw error;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    refuse(folder, systemProblem(error));
  }
}

function refuse(file: string, problem: string): never {
  return fail('unwritable-output', { file }, { problem });
}

const statsOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** The paths that a folder's index lists, which have yet to be checked. */
export function listedIn(folder: string): string[] {
  const file = join(folder, INDEX);
  const lines = statsOf(file)?.isFile() ? readFileSync(file, 'utf8').split(/\r?\n/) : [];
  return lines.filter((line) => line !== '' && !line.startsWith('#'));
}

function readIndex(folder: string): Set<string> {
  const file = join(folder, INDEX);
  if (statsOf(file)?.isFile() === false) refuse(file, 'it is not a plain file');
  const paths = listedIn(folder);
  const strange = paths.find((path) => !OUR_PATH.test(path));
  if (strange !== undefined) refuse(file, `it lists "${strange}", which no render would write`);
  return new Set(paths);
}

function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [parent, ...parentsOf(parent)];
}

function checkPath(folder: string, path: string, isOurs: boolean): void {
  for (const parent of parentsOf(path).reverse()) {
    if (statsOf(join(folder, parent))?.isDirectory() === false)
      refuse(join(folder, parent), 'it is a link or a file, where a folder is needed');
  }
  const stats = statsOf(join(folder, path));
  if (stats && !(isOurs && stats.isFile()))
    refuse(join(folder, path), 'something is there that an earlier render did not write');
}

function replace(
  folder: string,
  staging: string,
  files: Files,
  earlier: ReadonlySet<string>,
): void {
  let count = 0;
  const staged = (path: string, { text, mode: allowed = ANY_MODE }: OutputFile) => {
    const file = join(staging, String(count++));
    const target = join(folder, path);
    // A replaced file keeps what it may of its mode. The umask narrows only the first call.
    const present = statsOf(target)?.mode;
    const mode = (present ?? NEW_MODE) & allowed;
    writeFileSync(file, text, { mode });
    if (present !== undefined) chmodSync(file, mode);
    return [file, target] as const;
  };
  const index = (paths: Iterable<string>) =>
    staged(INDEX, { text: [INDEX_HEADER, ...[...new Set(paths)].sort(), ''].join('\n') });
  const moves = [
    // In between, the index has the old files and the new.
    index([...earlier, ...files.keys()]),
    ...[...files].flatMap(([path, file]) =>
      holds(join(folder, path), file) ? [] : [staged(path, file)],
    ),
  ];
  const finalIndex = index(files.keys());

  for (const [, target] of moves) mkdirSync(dirname(target), { recursive: true });
  for (const move of moves) renameSync(...move);
  const stale = [...earlier].filter((path) => !files.has(path));
  for (const path of stale) rmSync(join(folder, path), { force: true });
  for (const parent of stale.flatMap(parentsOf)) removeIfEmpty(join(folder, parent));
  renameSync(...finalIndex);
}

function holds(path: string, { text, mode = ANY_MODE }: OutputFile): boolean {
  const stats = statsOf(path);
  const isNarrow = stats !== undefined && (stats.mode & ANY_MODE & ~mode) === 0;
  return isNarrow && readFileSync(path, 'utf8') === text;
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds other files, or is gone already.
  }
}
