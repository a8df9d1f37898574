/** A search of a folder can find both some manifests and what `render -o` has made of them. The objects must not be read twice. */
import { lstatSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { finding, type Finding } from '../../findings/finding';
import { type Input, objectsIn } from '../../krm/stream';
import { stemOf, withoutHashSuffix } from '../../memory/names';
import { readIndexEntries } from '../output/folder';
import { readInput } from './files';

/** A folder that `render -o` wrote, and those of its files that the search found. */
interface EarlierRender {
  folder: string;
  files: Input[];
}

/**
 * Leaves out the files of each earlier render that repeats an object of the other inputs. A render that
 * repeats no object was made from other manifests, so its files stay. If the user named the render's folder
 * as one of several `paths`, its files are left out only if every one of them is a repeat.
 */
export function withoutEarlierRenders(
  inputs: readonly Input[],
  paths: readonly string[],
): { inputs: Input[]; findings: Finding[] } {
  const renders = findEarlierRenders(inputs);
  if (renders.length === 0) return { inputs: [...inputs], findings: [] };

  const sourceIds = new Set(objectIds(withoutFilesOf(renders, inputs), stemOf));
  const isRepeat = (file: Input) =>
    sourceIds.size > 0 && objectIds([file], withoutHashSuffix).some((id) => sourceIds.has(id));
  const repeats = renders.filter(({ folder, files }) => {
    if (!files.some(isRepeat)) return false;
    const isOneOfSeveralPaths =
      paths.length > 1 && paths.some((path) => relative(path, folder) === '');
    return !isOneOfSeveralPaths || files.every(isRepeat);
  });
  return {
    inputs: withoutFilesOf(repeats, inputs),
    findings: repeats.map(({ folder }) => finding('earlier-render-ignored', { file: folder }, {})),
  };
}

/** Only the files that a search found count. A file that the user named is always read. */
function findEarlierRenders(inputs: readonly Input[]): EarlierRender[] {
  const foundBySearch = inputs.filter((input) => input.isFromFolder);
  const folders = new Set(foundBySearch.flatMap(({ name }) => possibleOutputFolders(name)));
  const renders: EarlierRender[] = [];
  for (const folder of folders) {
    const written = new Set(readIndexEntries(folder).map((path) => join(folder, path)));
    if (written.size === 0) continue;
    renders.push({ folder, files: foundBySearch.filter(({ name }) => written.has(name)) });
  }
  return renders;
}

function withoutFilesOf(renders: readonly EarlierRender[], inputs: readonly Input[]): Input[] {
  const files = new Set(renders.flatMap((render) => render.files));
  return inputs.filter((input) => !files.has(input));
}

/** Reads the files of the Experiments that an earlier render wrote into a folder. */
export function readRenderedExperiments(folder: string): Input[] {
  return readIndexEntries(folder)
    .filter((path) => path.includes('experiment.kubeflow.org_'))
    .map((path) => join(folder, path))
    .filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readInput(file));
}

/** Gives the folders that `-o` may have named to write this file. No layout is deeper than `namespaces/NAME/FILE`. */
function possibleOutputFolders(file: string): string[] {
  const folder = dirname(file);
  return [folder, dirname(folder), dirname(dirname(folder))];
}

/**
 * Gives an id for each object. `names.hashSuffix` renames Experiments, so an Experiment gets a second id,
 * with the part of its name that the source and the rendered object share. `toStem` gives that part.
 */
function objectIds(inputs: readonly Input[], toStem: (name: string) => string): string[] {
  return objectsIn(inputs)
    .filter(({ isLocal }) => !isLocal)
    .flatMap(({ group, kind, namespace, name }) => {
      const names = kind === 'Experiment' ? [name, toStem(name)] : [name];
      return names.map((knownName) => [group, kind, namespace, knownName].join('/'));
    });
}
