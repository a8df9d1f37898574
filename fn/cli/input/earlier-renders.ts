/** A search can find both some manifests and what `render -o` once made of them. */
import { lstatSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { finding, type Finding } from '../../findings/finding';
import { type Input, objectsIn } from '../../krm/stream';
import { stemOf, withoutSuffix } from '../../memory/names';
import { listedIn } from '../output/folder';
import { readInput } from './files';

/**
 * Leaves out the files of each earlier render that repeats an object of the other inputs. One that
 * repeats none was made from something else, and its objects are wanted. So are those of one that
 * is named beside other `paths`, unless it adds nothing to them.
 */
export function withoutEarlierRenders(
  inputs: readonly Input[],
  paths: readonly string[],
): { inputs: Input[]; findings: Finding[] } {
  const found = inputs.filter((input) => input.found);
  const renders = [...new Set(found.flatMap(({ name }) => possibleRoots(name)))].flatMap(
    (folder) => {
      const written = new Set(listedIn(folder).map((path) => join(folder, path)));
      if (written.size === 0) return [];
      return { folder, files: found.filter(({ name }) => written.has(name)) };
    },
  );
  const without = (some: typeof renders) => {
    const files = new Set(some.flatMap((render) => render.files));
    return inputs.filter((input) => !files.has(input));
  };

  const sources = new Set(renders.length > 0 ? identitiesIn(without(renders), stemOf) : []);
  const isRepeat = (file: Input) =>
    sources.size > 0 && identitiesIn([file], withoutSuffix).some((id) => sources.has(id));
  const isNamed = (folder: string) =>
    paths.length > 1 && paths.some((path) => relative(path, folder) === '');
  const repeats = renders.filter(
    ({ folder, files }) => files.some(isRepeat) && (!isNamed(folder) || files.every(isRepeat)),
  );
  return {
    inputs: without(repeats),
    findings: repeats.map(({ folder }) => finding('earlier-render-ignored', { file: folder }, {})),
  };
}

/** The Experiments that an earlier render left in a folder. */
export function experimentsWrittenTo(folder: string): Input[] {
  return listedIn(folder)
    .filter((path) => path.includes('experiment.kubeflow.org_'))
    .map((path) => join(folder, path))
    .filter((file) => lstatSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readInput(file));
}

/** No layout is deeper than `namespaces/NAME/FILE`. */
function possibleRoots(file: string): string[] {
  const folder = dirname(file);
  return [folder, dirname(folder), dirname(dirname(folder))];
}

/** An Experiment also goes by the stem that `names.hashSuffix` leaves of its name. */
function identitiesIn(inputs: readonly Input[], stem: (name: string) => string): string[] {
  return objectsIn(inputs)
    .filter(({ isLocal }) => !isLocal)
    .flatMap(({ group, kind, namespace, name }) =>
      (kind === 'Experiment' ? [name, stem(name)] : [name]).map((known) =>
        [group, kind, namespace, known].join('/'),
      ),
    );
}
