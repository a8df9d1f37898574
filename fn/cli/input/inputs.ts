/** Turns the paths of a command line into inputs: each file once, and folders in name order. */
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch/posix';
import type { Finding } from '../../findings/finding';
import type { Input } from '../../krm/stream';
import { builtFolder, templateOfChart } from './built-folders';
import { isHidden, MANIFEST_FILE, reading, readInput } from './files';

export interface Search {
  /** Globs of files and folders to pass over. */
  exclude?: readonly string[];
  /** Paths that the command has another use for, such as the folder that it writes. */
  reserved?: readonly (string | undefined)[];
  /** Told of each folder that needs a build, which is then passed over. Without it, all are read. */
  onBuilt?: ((found: Finding) => void) | undefined;
}

export function readPaths(paths: readonly string[], search: Search = {}): Input[] {
  const { exclude = [], reserved = [], onBuilt } = search;
  const inputs: Input[] = [];
  const seen = new Set<string>();
  const budget = { used: 0 };
  const isExcluded = excluder(exclude);
  const reservedPaths = new Set(reserved.flatMap((path) => (path ? resolve(path) : [])));

  /** Whether the path can be read as it is. */
  const isPlain = (judge: () => Finding | undefined) => {
    const built = onBuilt && judge();
    if (built) onBuilt(built);
    return !built;
  };

  const visit = (path: string, root: string): void => {
    const found = path !== root;
    // A search passes over other files, even links that lead nowhere.
    const isOther = found && !MANIFEST_FILE.test(path);
    if (isOther && !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
    const stats = statSync(path);
    const identity = stats.isFile() || stats.isDirectory() ? realpathSync(path) : path;
    if (seen.has(identity) || (found && reservedPaths.has(resolve(path)))) return;
    seen.add(identity);

    if (!stats.isDirectory()) {
      const input = { ...readInput(path, budget), found };
      if (found || !input.text.includes('{{') || isPlain(() => templateOfChart(path)))
        inputs.push(input);
      return;
    }
    const names = readdirSync(path)
      .filter((name) => !isHidden(name) && !isExcluded(join(path, name), root))
      .sort();
    const judge = () =>
      (found ? undefined : templateOfChart(path)) ?? builtFolder(path, names, paths);
    if (!isPlain(judge)) return;
    for (const name of names) enter(join(path, name), root);
  };
  const enter = (path: string, root: string) => reading(path, () => visit(path, root));

  for (const path of paths) {
    if (path === '-') inputs.push(readInput(path, budget));
    else if (!isExcluded(path, '.')) enter(path, path);
  }
  return inputs;
}

/** A glob may match a path as it is shown, from the working or the searched folder, or its last name. */
function excluder(globs: readonly string[]): (path: string, root: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch(
    globs.map((glob) => glob.replace(/(?<=.)\/+$/, '')),
    { dot: true, nonegate: true },
  );
  return (path, root) =>
    [path, relative('.', path), relative(root, path), basename(path)].some((form) =>
      matches(form.replaceAll(sep, '/')),
    );
}
