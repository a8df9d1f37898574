import { cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as assert from 'uvu/assert';
import { outputOf } from './cli';
import { filesIn, folderWith } from './folders';
import { EXECUTABLE, ROOT } from './paths';
import { assertMatchesFile } from './stored';

export const EXAMPLES = join(ROOT, 'examples');

/** An environment with katib-hydrate on its PATH, and a kubeconfig that names no cluster. */
export function installedEnvironment() {
  const folder = folderWith({ kubeconfig: 'apiVersion: v1\nkind: Config\n' });
  symlinkSync(EXECUTABLE, join(folder, 'katib-hydrate'));
  return {
    ...process.env,
    PATH: folder + delimiter + process.env.PATH,
    KUBECONFIG: join(folder, 'kubeconfig'),
  };
}

export function copyOfExample(name) {
  const folder = folderWith();
  cpSync(join(EXAMPLES, name), folder, { recursive: true });
  return folder;
}

/** Runs the command in an example's README, in a copy of it. */
export function runExample(name) {
  const folder = copyOfExample(name);
  const [, command] = /```sh\n(.*?)```/s.exec(readFileSync(join(folder, 'README.md'), 'utf8'));
  return {
    folder,
    stdout: outputOf('sh', ['-ec', command], { cwd: folder, env: installedEnvironment() }),
  };
}

export function assertPrintsExpected(name) {
  assertMatchesFile(runExample(name).stdout, join(EXAMPLES, name, 'expected.yaml'));
}

export function assertMatchesExpectedFolder(folder, name) {
  const expected = join(EXAMPLES, name, 'expected');
  if (process.env.UPDATE_GOLDENS === '1') {
    rmSync(expected, { recursive: true, force: true });
    cpSync(folder, expected, { recursive: true });
  }
  assert.equal(filesIn(folder), filesIn(expected));
}
