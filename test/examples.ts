import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as assert from 'uvu/assert';
import { katibConfig, podOf } from '../fn/testing/builders';
import { outputOf } from '../fn/testing/cli';
import { filesIn, folderWith } from '../fn/testing/folders';
import { EXECUTABLE, ROOT } from '../fn/testing/paths';
import { objectsIn, toYaml } from '../fn/testing/second-reader';
import { assertMatchesFile } from './stored';

export const EXAMPLES = join(ROOT, 'examples');

export const SAVED_COLLECTOR = 'example.org/file-metrics-collector:v0.20.0';
const saved = katibConfig({ metricsCollectors: [{ kind: 'StdOut', image: SAVED_COLLECTOR }] });
/** A cluster's katib-config, saved as the manual says. */
export const SAVED_KATIB_CONFIG = toYaml({
  ...saved,
  metadata: { ...saved.metadata, annotations: { 'config.kubernetes.io/local-config': 'true' } },
});

/** An environment with katib-hydrate on its PATH, a new Helm, and never the default kubeconfig. */
export function installedEnvironment() {
  const folder = folderWith({ kubeconfig: 'apiVersion: v1\nkind: Config\n' });
  symlinkSync(EXECUTABLE, join(folder, 'katib-hydrate'));
  return {
    ...process.env,
    PATH: folder + delimiter + process.env.PATH,
    KUBECONFIG: process.env.KATIB_HYDRATE_KUBECONFIG ?? join(folder, 'kubeconfig'),
    HELM_DATA_HOME: folder,
    HELM_CACHE_HOME: folder,
    HELM_CONFIG_HOME: folder,
  };
}

export function copyOfExample(name) {
  const folder = folderWith();
  cpSync(join(EXAMPLES, name), folder, { recursive: true });
  return folder;
}

/** The `sh` blocks of an example's README. */
export function commandsOf(name) {
  const readme = readFileSync(join(EXAMPLES, name, 'README.md'), 'utf8');
  return Array.from(readme.matchAll(/```sh\n(.*?)```/gs), ([, command]) => command);
}

/** Runs a command, by default the README's first, in a copy of an example. */
export function runExample(name, command = commandsOf(name)[0]) {
  const folder = copyOfExample(name);
  return {
    folder,
    stdout: outputOf('sh', ['-ec', command], { cwd: folder, env: installedEnvironment() }),
  };
}

/** For each Experiment in a stream, by name, whether its trials get our collector. */
export function hydrationIn(text) {
  const experiments = objectsIn(text).filter((object) => object?.kind === 'Experiment');
  return Object.fromEntries(
    experiments.map((object) => [object.metadata.name, 'initContainers' in podOf(object).spec]),
  );
}

export function edit(file, from, to) {
  const text = readFileSync(file, 'utf8');
  assert.match(text, from);
  writeFileSync(file, text.replace(from, to));
}

/** Returns the folder that it ran in. */
export function assertPrintsExpected(name) {
  const { folder, stdout } = runExample(name);
  assertMatchesFile(stdout, join(EXAMPLES, name, 'expected.yaml'));
  return folder;
}

export function assertMatchesExpectedFolder(folder, name) {
  const expected = join(EXAMPLES, name, 'expected');
  if (process.env.UPDATE_GOLDENS === '1') {
    rmSync(expected, { recursive: true, force: true });
    cpSync(folder, expected, { recursive: true });
  }
  assert.equal(filesIn(folder), filesIn(expected));
}
