import * as assert from 'uvu/assert';
import { configText, experiment, namespace } from '../../testing/builders';
import { cli } from '../../testing/cli';
import { folderWith } from '../../testing/folders';
import { toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';

const test = suite('check, in a repository with several configs');

const sweep = (name, spec = {}) => toYaml(experiment({ metadata: { name }, spec }));
const inMode = (mode) => configText({ istio: { mode } });
const checked = (files) => cli(['check', '.'], { cwd: folderWith(files) });

test("each team's folder is checked under its own config, and the rest under none", () => {
  const { status, stdout } = checked({
    'a/hydrate.yaml': inMode('wrap'),
    'a/sweeps/one.yaml': sweep('one'),
    'a/team.yaml': toYaml(namespace()),
    'a/inner/hydrate.yaml': inMode('disabled'),
    'a/inner/two.yaml': sweep('two', { maxTrialCount: 0 }),
    'ab/three.yaml': sweep('three'),
    'idle/hydrate.yaml': inMode('ambient'),
  });
  assert.is(status, 1);
  for (const line of [/one +istio: wrap/, /two +istio: disabled/, /three +istio: native/])
    assert.match(stdout, line);
  assert.match(stdout, /^a\/inner\/two.yaml.*trial-counts[^]*0 errors, 1 warning/m);
});

test('configs that share a folder, or that have no manifests near them, are still an error', () => {
  for (const [first, second] of [
    ['a.yaml', 'b.yaml'],
    ['dev/hydrate.yaml', 'prod/hydrate.yaml'],
  ]) {
    const files = { [first]: inMode('wrap'), [second]: inMode('native'), 'one.yaml': sweep('one') };
    assert.match(checked(files).stdout, 'invalid-config');
  }
});

test.run();
