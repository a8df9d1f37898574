/**
 * Recognises the folders that have to be built before they can be read: Helm charts, and kustomizations that
 * change objects. The files in such a folder are not the objects that will reach the cluster.
 */
import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { CONFIG_KIND } from '../../config/schema';
import { Failure, finding, type Finding } from '../../findings/finding';
import { documentsIn } from '../../krm/stream';
import { resultOrError } from '../../text/error';
import {
  isEmptyCollection,
  type Json,
  listAt,
  mapAt,
  scalarText,
  stringAt,
  valueAt,
} from '../../text/json';
import { isHidden, MANIFEST_FILE, readInput } from './files';

const CHART = 'Chart.yaml';
const KUSTOMIZATIONS = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** The fields of a kustomization that list files. */
const FILE_LISTS = ['resources', 'bases', 'transformers'];
/** The fields of a kustomization that change no object by themselves. */
const HARMLESS_FIELDS =
  `apiVersion kind metadata configurations crds generatorOptions helmGlobals openapi
  sortOptions validators`.split(/\s+/);

/**
 * Gives a finding if the folder has to be built. `names` are the folder's entries, and `roots` are all
 * the paths that the command was given.
 */
export function findFolderNeedingBuild(
  folder: string,
  names: readonly string[],
  roots: readonly string[],
): Finding | undefined {
  const kustomization = KUSTOMIZATIONS.find((name) => names.includes(name));
  const reason = kustomization && whyKustomizationNeedsBuild(folder, kustomization, roots);
  if (reason) {
    return finding(
      'built-folder',
      { file: join(folder, kustomization) },
      { reason: `This kustomization ${reason}`, build: `kustomize build ${shellQuoted(folder)}` },
    );
  }
  if (!names.includes(CHART) || !chartHasContent(folder)) return undefined;
  return chartFinding(folder, join(folder, CHART), 'This is a Helm chart');
}

/** Whether a chart has templates, subcharts or dependencies. */
function chartHasContent(folder: string): boolean {
  if (['templates', 'charts'].some((name) => existsSync(join(folder, name)))) return true;
  return /^dependencies:/m.test(readInput(join(folder, CHART)).text);
}

/** Gives a finding if a path from the command line lies in the `templates` folder of a chart. */
export function findEnclosingChart(path: string): Finding | undefined {
  const steps = resolve(path).split(sep);
  const depth = steps.lastIndexOf('templates');
  if (depth <= 0) return undefined;
  const stepsUp = steps.slice(depth).map(() => '..');
  const chart = join(path, ...stepsUp);
  if (!existsSync(join(chart, CHART))) return undefined;
  return chartFinding(chart, path, 'This is part of a Helm chart');
}

function chartFinding(chart: string, file: string, reason: string): Finding {
  // If Helm cannot find a path such as `charts/sweeps`, it takes that for REPOSITORY/CHART. `./` prevents this.
  const path = isAbsolute(chart) || chart.startsWith('.') ? chart : `./${chart}`;
  return finding('built-folder', { file }, { reason, build: `helm template ${shellQuoted(path)}` });
}

/** Gives the words that follow "This kustomization" in the finding, or undefined if the folder can be read as it is. */
function whyKustomizationNeedsBuild(
  folder: string,
  name: string,
  roots: readonly string[],
): string | undefined {
  const documents = readDocuments(join(folder, name));
  if (documents instanceof Failure) return `may change objects (${documents.message})`;
  const fields = mapAt(documents[0]);
  // Flux has its own kind Kustomization, often in a file of the same name. That is an ordinary manifest.
  const apiVersion = stringAt(fields, 'apiVersion');
  if (apiVersion !== undefined && !apiVersion.startsWith('kustomize.config.k8s.io/')) {
    return undefined;
  }

  for (const [key, value] of Object.entries(fields)) {
    if (HARMLESS_FIELDS.includes(key) || !value || isEmptyCollection(value)) continue;
    if (!FILE_LISTS.includes(key)) return `changes objects with ${key}`;
    for (const entry of listAt(value).map(scalarText)) {
      const path = resolve(folder, entry);
      const isRead = roots.some((root) => isFoundBySearch(root, path));
      if (key === 'transformers' && !(isRead && isKatibHydrateConfig(path))) {
        return `changes objects with ${key}`;
      }
      if (!isRead) return `lists ${entry}, which is not among the files read`;
    }
  }
  return undefined;
}

/** Whether a search that starts at `root` reaches `path`. */
function isFoundBySearch(root: string, path: string): boolean {
  if (!existsSync(path)) return false;
  const fromRoot = relative(root, path);
  // `..` counts as a hidden name, so this also rules out a path outside the root.
  if (fromRoot.split(sep).some(isHidden)) return false;
  return fromRoot === '' || MANIFEST_FILE.test(path) || statSync(path).isDirectory();
}

/** A transformer that is a KatibHydrate config needs no build, because this run applies that config itself. */
function isKatibHydrateConfig(path: string): boolean {
  const values = readDocuments(path);
  return Array.isArray(values) && values.every((value) => valueAt(value, 'kind') === CONFIG_KIND);
}

function readDocuments(path: string): Json[] | Failure {
  return resultOrError(Failure, () => documentsIn(readInput(path)).map(({ value }) => value));
}

function shellQuoted(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}
