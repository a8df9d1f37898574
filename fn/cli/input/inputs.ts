/** Turns the paths on a command line into inputs. Each file is read once, and a folder is searched in the order of its names. */
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch/posix';
import type { Finding } from '../../findings/finding';
import type { Input } from '../../krm/stream';
import { findEnclosingChart, findFolderNeedingBuild } from './built-folders';
import { isHidden, MANIFEST_FILE, readInput, withReadErrors } from './files';

export interface SearchOptions {
  /** Globs of files and folders to skip. */
  exclude?: readonly string[];
  /** Paths that a search skips because the command has another use for them, such as the folder that it writes. */
  reserved?: readonly (string | undefined)[];
  /** Is called for each chart or overlay that needs a build, which is then skipped. Without this callback, they are read. */
  onNeedsBuild?: ((found: Finding) => void) | undefined;
}

export function readPaths(paths: readonly string[], search: SearchOptions = {}): Input[] {
  const { exclude = [], reserved = [], onNeedsBuild } = search;
  const inputs: Input[] = [];
  const seen = new Set<string>();
  const budget = { used: 0 };
  const isExcluded = buildExcludeTest(exclude);
  const reservedPaths = new Set(reserved.flatMap((path) => (path ? resolve(path) : [])));

  /** Reports the finding, if there is one, and says whether the path is to be skipped. */
  function skipsForBuild(findBuild: () => Finding | undefined): boolean {
    if (!onNeedsBuild) return false;
    const found = findBuild();
    if (found) onNeedsBuild(found);
    return found !== undefined;
  }

  /** `root` is the path on the command line at which this search began. */
  function visit(path: string, root: string): void {
    const isNamed = path === root;
    if (!isNamed && !MANIFEST_FILE.test(path)) {
      // A search skips all other files, even links that lead nowhere.
      const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
      if (!isFolder) return;
    }
    const stats = statSync(path);
    // A pipe, such as the shell's `<(...)`, has no real path.
    const identity = stats.isFile() || stats.isDirectory() ? realpathSync(path) : path;
    if (seen.has(identity)) return;
    if (!isNamed && reservedPaths.has(resolve(path))) return;
    seen.add(identity);

    if (stats.isDirectory()) visitFolder(path, root);
    else visitFile(path, root);
  }

  function visitFile(path: string, root: string): void {
    const isNamed = path === root;
    const input = { ...readInput(path, budget), isFromFolder: !isNamed };
    const mayBeHelmTemplate = isNamed && input.text.includes('{{');
    if (mayBeHelmTemplate && skipsForBuild(() => findEnclosingChart(path))) return;
    inputs.push(input);
  }

  function visitFolder(path: string, root: string): void {
    const isNamed = path === root;
    const names = readdirSync(path)
      .filter((name) => !isHidden(name) && !isExcluded(join(path, name), root))
      .sort();
    if (isNamed && skipsForBuild(() => findEnclosingChart(path))) return;
    if (skipsForBuild(() => findFolderNeedingBuild(path, names, paths))) return;
    for (const name of names) {
      const child = join(path, name);
      withReadErrors(child, () => visit(child, root));
    }
  }

  for (const path of paths) {
    if (path === '-') inputs.push(readInput(path, budget));
    else if (!isExcluded(path, '.')) withReadErrors(path, () => visit(path, path));
  }
  return inputs;
}

/**
 * A glob is tried on four forms of a path: as it was given, relative to the working folder, relative to
 * the searched folder, and its last name alone.
 */
function buildExcludeTest(globs: readonly string[]): (path: string, root: string) => boolean {
  if (globs.length === 0) return () => false;
  const withoutFinalSlashes = globs.map((glob) => glob.replace(/(?<=.)\/+$/, ''));
  const matches = picomatch(withoutFinalSlashes, { dot: true, nonegate: true });
  return (path, root) =>
    [path, relative('.', path), relative(root, path), basename(path)].some((form) =>
      matches(form.replaceAll(sep, '/')),
    );
}
