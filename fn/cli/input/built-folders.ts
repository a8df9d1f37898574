/** Tells the folders whose files are not the objects that they stand for: charts and overlays. */
import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { KIND } from '../../config/schema';
import { Failure, finding, type Finding } from '../../findings/finding';
import { documentsIn } from '../../krm/stream';
import { caught } from '../../text/error';
import { asText, at, isEmptyCollection, type Json, listAt, mapAt, stringAt } from '../../text/json';
import { isHidden, MANIFEST_FILE, readInput } from './files';

const CHART = 'Chart.yaml';
const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** A kustomization's lists of files, and the fields that change no object by themselves. */
const FILE_LISTS = ['resources', 'bases', 'transformers'];
const INERT = `apiVersion kind metadata configurations crds generatorOptions helmGlobals openapi
  sortOptions validators`.split(/\s+/);

/** `names` are the folder's entries, and `roots` all the paths that the command was given. */
export function builtFolder(
  folder: string,
  names: readonly string[],
  roots: readonly string[],
): Finding | undefined {
  const kustomization = KUSTOMIZATIONS.find((name) => names.includes(name));
  const reason = kustomization && whyKustomize(folder, kustomization, roots);
  if (reason)
    return finding(
      'built-folder',
      { file: join(folder, kustomization) },
      { reason: `This kustomization ${reason}`, build: `kustomize build ${quoted(folder)}` },
    );
  const isChart =
    names.includes(CHART) &&
    (['templates', 'charts'].some((name) => existsSync(join(folder, name))) ||
      /^dependencies:/m.test(readInput(join(folder, CHART)).text));
  return isChart ? chartFinding(folder, join(folder, CHART), 'This is a Helm chart') : undefined;
}

/** For a path that was named, which may lie inside a chart. */
export function templateOfChart(path: string): Finding | undefined {
  const steps = resolve(path).split(sep);
  const depth = steps.lastIndexOf('templates');
  const chart = join(path, ...steps.slice(depth).map(() => '..'));
  return depth > 0 && existsSync(join(chart, CHART))
    ? chartFinding(chart, path, 'This is part of a Helm chart')
    : undefined;
}

function chartFinding(chart: string, file: string, reason: string): Finding {
  // Helm would take a bare `charts/sweeps` that it cannot find for a repository's chart.
  const path = isAbsolute(chart) || chart.startsWith('.') ? chart : `./${chart}`;
  return finding('built-folder', { file }, { reason, build: `helm template ${quoted(path)}` });
}

function whyKustomize(folder: string, name: string, roots: readonly string[]): string | undefined {
  const documents = valuesIn(join(folder, name));
  if (documents instanceof Failure) return `may change objects (${documents.message})`;
  const fields = mapAt(documents[0]);
  // Flux has objects of the same kind, often in a file of the same name.
  if (stringAt(fields, 'apiVersion')?.startsWith('kustomize.config.k8s.io/') === false)
    return undefined;

  for (const [key, value] of Object.entries(fields)) {
    if (INERT.includes(key) || !value || isEmptyCollection(value)) continue;
    if (!FILE_LISTS.includes(key)) return `changes objects with ${key}`;
    for (const entry of listAt(value).map(asText)) {
      const path = resolve(folder, entry);
      const isRead = roots.some((root) => searchFinds(root, path));
      if (key === 'transformers' && !(isRead && isOurConfig(path)))
        return `changes objects with ${key}`;
      if (!isRead) return `lists ${entry}, which is not among the files read`;
    }
  }
  return undefined;
}

function searchFinds(root: string, path: string): boolean {
  const below = relative(root, path);
  return (
    existsSync(path) &&
    // `..` counts as hidden.
    !below.split(sep).some(isHidden) &&
    (below === '' || MANIFEST_FILE.test(path) || statSync(path).isDirectory())
  );
}

/** We would apply that transformer ourselves, so it leaves a folder plain. */
function isOurConfig(path: string): boolean {
  const values = valuesIn(path);
  return Array.isArray(values) && values.every((value) => at(value, 'kind') === KIND);
}

function valuesIn(path: string): Json[] | Failure {
  return caught(Failure, () => documentsIn(readInput(path)).map(({ value }) => value));
}

function quoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}
