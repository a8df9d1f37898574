import { join, resolve } from 'node:path';

export const ROOT = join(__dirname, '..', '..');
export const EXECUTABLE = join(ROOT, 'dist', 'katib-hydrate.js');

/** A path in the corpus of real manifests, which is not part of this repository. */
export function corpusPath(...names) {
  const folder = process.env.KATIB_HYDRATE_CORPUS;
  if (!folder)
    throw new Error('Set KATIB_HYDRATE_CORPUS to the corpus folder: see docs/contributing.md.');
  return resolve(folder, ...names);
}
