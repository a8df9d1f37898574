import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { version } from '../package.json';
import { cli } from '../fn/testing/cli';
import {
  assertMatchesExpectedFolder,
  assertPrintsExpected,
  EXAMPLES,
  runExample,
} from './examples';
import { filesIn } from '../fn/testing/folders';
import { ROOT } from '../fn/testing/paths';
import { readAll } from '../fn/testing/second-reader';
import { suite } from '../fn/testing/suite';

const test = suite('examples that need only Node');

const PRINTING = {
  quickstart: 'manifests',
  argocd: 'app',
  'classic-sidecar': 'manifests',
  'hashed-names': 'manifests',
  policy: 'manifests',
  teams: 'manifests',
};

for (const [name, folder] of Object.entries(PRINTING)) {
  test(`${name} prints what it says, with no warning`, () => {
    assert.is(cli(['check', join(assertPrintsExpected(name), folder)]).status, 0);
  });
}

test('config-sync writes what it says, by the rules of the hierarchical format', () => {
  const folder = join(runExample('config-sync').folder, 'hydrated');
  assertMatchesExpectedFolder(folder, 'config-sync');
  const objects = Object.entries(filesIn(folder)).flatMap(([path, text]) =>
    path.endsWith('.yaml')
      ? readAll(text).map((object) => ({ ...object, home: dirname(path) }))
      : [],
  );
  const homeOf = ({ kind, metadata: { name, namespace } }) => {
    if (kind === 'Repo') return 'system';
    return kind === 'Namespace'
      ? `namespaces/${name}`
      : namespace
        ? `namespaces/${namespace}`
        : 'cluster';
  };
  assert.equal(
    objects.map(({ home }) => home),
    objects.map(homeOf),
  );
  assert.equal(
    objects.filter(({ kind }) => kind === 'Repo').map(({ spec }) => spec.version),
    ['1.0.0'],
  );
  for (const { home } of objects.filter((object) => object.home.startsWith('namespaces/'))) {
    assert.is(
      objects.filter((object) => object.home === home && object.kind === 'Namespace').length,
      1,
    );
  }
});

test("the examples and the manual name the package's version", () => {
  const texts = [EXAMPLES, join(ROOT, 'docs')].flatMap((folder) => Object.values(filesIn(folder)));
  const ours =
    /(?<=katib-hydrate(?:-argocd)?:|katib-hydrate\.git#v|rev: v|katib-hydrate\nversion: )\d[\d.]*/g;
  assert.equal([...new Set(texts.join('').match(ours))], [version]);
});

test('no example goes untested', () => {
  // Those that need more than Node are run in tools/.
  assert.equal(
    readdirSync(EXAMPLES).sort(),
    [...Object.keys(PRINTING), 'config-sync', 'ci', 'helm', 'kpt', 'kustomize', 'sdk'].sort(),
  );
});

test.run();
