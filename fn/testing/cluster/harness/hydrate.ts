/** The product, as a user runs it. */
import { dump, loadAll } from 'js-yaml';
import { join } from 'node:path';
import { folderWith } from '../../folders';
import { EXECUTABLE } from '../../paths';
import { outputOf } from './processes';
import { DB_MANAGER } from './services';

export const streamOf = (objects) =>
  objects.map((object) => dump(JSON.parse(JSON.stringify(object)))).join('---\n');

export const objectsIn = (stream) => loadAll(stream).filter(Boolean);

/** The output of `render` for a YAML stream. `spec` is the configuration's. */
export function render(stream, spec, ...flags) {
  const config = {
    apiVersion: 'katib-hydrate.dev/v1alpha1',
    kind: 'KatibHydrate',
    metadata: { name: 'hydrate' },
    spec: { ...spec, collector: { dbManager: DB_MANAGER, ...spec.collector } },
  };
  const file = join(folderWith({ 'config.yaml': streamOf([config]) }), 'config.yaml');
  return outputOf(
    [process.execPath, EXECUTABLE, 'render', '-', '--config', file, ...flags],
    stream,
  );
}

export const hydrate = async (objects, spec) => objectsIn(await render(streamOf(objects), spec));
