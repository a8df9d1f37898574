/**
 * Writes a render into a folder that may hold other files too. An index file in the folder lists the files
 * that a render wrote, and only those are ever replaced or removed. All new text is on disk before any file
 * is replaced. Wherever the process is killed, the index still lists every file that a render wrote.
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
import { describeSystemError } from '../input/files';
import { acquireStagingFolder } from './staging';

/** The index's name does not end in .yaml, so tools that apply the folder skip it. */
const INDEX = '.katib-hydrate-files';
const INDEX_HEADER =
  '# The files that katib-hydrate wrote here, and may replace or remove. Commit this with them.';
/** Matches every path that a layout can give, and no path that leads out of the folder. */
const RENDERED_PATH = /^(?:[a-z0-9][a-z0-9-]*\/)*[a-z0-9-][\w.~-]*\.yaml$/;
const NEW_FILE_MODE = 0o666;
const ALL_PERMISSIONS = 0o777;

export interface OutputFile {
  text: string;
  /** The permissions of the input file, which may guard a Secret. The output file gets no permission beyond them. */
  mode?: number | undefined;
}

type Files = ReadonlyMap<string, OutputFile>;

export function writeFolder(folder: string, files: Files): void {
  try {
    const createdFolder = mkdirSync(folder, { recursive: true });
    const staging = acquireStagingFolder(folder);
    try {
      const earlier = readValidIndex(folder);
      for (const path of new Set([...earlier, ...files.keys()])) {
        refuseIfObstructed(folder, path, earlier.has(path));
      }
      replaceFiles(folder, staging, files, earlier);
    } catch (error) {
      // Remove the folder if this render created it, unless another render has filled it since.
      if (createdFolder !== undefined && readIndexEntries(folder).length === 0) {
        rmSync(createdFolder, { recursive: true, force: true });
      }
      throw error;
    } finally {
      rmSync(staging, { recursive: true, force: true });
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
    refuse(folder, describeSystemError(error));
  }
}

function refuse(file: string, problem: string): never {
  return fail('unwritable-output', { file }, { problem });
}

const lstatIfExists = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** Reads the paths that a folder's index lists, without checking them. A folder with no index has none. */
export function readIndexEntries(folder: string): string[] {
  const file = join(folder, INDEX);
  const lines = lstatIfExists(file)?.isFile() ? readFileSync(file, 'utf8').split(/\r?\n/) : [];
  return lines.filter((line) => line !== '' && !line.startsWith('#'));
}

function readValidIndex(folder: string): Set<string> {
  const file = join(folder, INDEX);
  if (lstatIfExists(file)?.isFile() === false) refuse(file, 'it is not a regular file');
  const paths = readIndexEntries(folder);
  const invalid = paths.find((path) => !RENDERED_PATH.test(path));
  if (invalid !== undefined) {
    refuse(file, `it lists "${invalid}", which is not a path that katib-hydrate writes`);
  }
  return new Set(paths);
}

/** For `a/b/c.yaml`, gives `a/b` and `a`. */
function parentsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [parent, ...parentsOf(parent)];
}

/** Fails if writing or removing this path would follow a link, or touch a file that no render wrote. */
function refuseIfObstructed(folder: string, path: string, isInIndex: boolean): void {
  for (const parent of parentsOf(path).reverse()) {
    if (lstatIfExists(join(folder, parent))?.isDirectory() === false) {
      refuse(join(folder, parent), 'a folder is needed here, but this is a link or a file');
    }
  }
  const stats = lstatIfExists(join(folder, path));
  if (stats && !(isInIndex && stats.isFile())) {
    refuse(join(folder, path), 'it already exists, and katib-hydrate did not write it');
  }
}

/** A file in the staging folder, and the path that it is to be renamed to. */
interface StagedFile {
  staged: string;
  target: string;
}

function replaceFiles(
  folder: string,
  staging: string,
  files: Files,
  earlier: ReadonlySet<string>,
): void {
  let stagedCount = 0;
  const stage = (path: string, file: OutputFile): StagedFile => {
    const staged = join(staging, String(stagedCount));
    stagedCount += 1;
    const target = join(folder, path);
    writeReplacement(staged, target, file);
    return { staged, target };
  };

  // While files are being replaced, the index lists both the old files and the new ones.
  const moves = [stage(INDEX, buildIndex([...earlier, ...files.keys()]))];
  for (const [path, file] of files) {
    if (!isUpToDate(join(folder, path), file)) moves.push(stage(path, file));
  }
  const finalIndex = stage(INDEX, buildIndex(files.keys()));

  for (const { target } of moves) mkdirSync(dirname(target), { recursive: true });
  for (const { staged, target } of moves) renameSync(staged, target);
  const stale = [...earlier].filter((path) => !files.has(path));
  for (const path of stale) rmSync(join(folder, path), { force: true });
  for (const parent of stale.flatMap(parentsOf)) removeIfEmpty(join(folder, parent));
  renameSync(finalIndex.staged, finalIndex.target);
}

function buildIndex(paths: Iterable<string>): OutputFile {
  const sorted = [...new Set(paths)].sort();
  return { text: [INDEX_HEADER, ...sorted, ''].join('\n') };
}

/** Writes the file that will replace `target`. It keeps the target's permissions, as far as the input file has them too. */
function writeReplacement(staged: string, target: string, file: OutputFile): void {
  const presentMode = lstatIfExists(target)?.mode;
  const mode = (presentMode ?? NEW_FILE_MODE) & (file.mode ?? ALL_PERMISSIONS);
  writeFileSync(staged, file.text, { mode });
  // The umask has narrowed that mode, which is right for a new file only.
  if (presentMode !== undefined) chmodSync(staged, mode);
}

/** Whether the file at `path` already has this text, and no permission that it should lack. */
function isUpToDate(path: string, { text, mode = ALL_PERMISSIONS }: OutputFile): boolean {
  const stats = lstatIfExists(path);
  if (!stats) return false;
  const extraPermissions = stats.mode & ALL_PERMISSIONS & ~mode;
  return extraPermissions === 0 && readFileSync(path, 'utf8') === text;
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds other files, or is gone already.
  }
}
