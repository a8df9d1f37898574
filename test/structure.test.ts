import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { filesIn } from '../fn/testing/folders';
import { ROOT } from '../fn/testing/paths';
import { suite } from '../fn/testing/suite';

const test = suite('the structure of the source');

const all = ['fn', 'test'].flatMap((folder) =>
  Object.entries(filesIn(join(ROOT, folder))).flatMap(([name, text]) =>
    name.endsWith('.ts') && !name.includes('generated/') ? [[join(folder, name), text]] : [],
  ),
);
const files = all.filter(([name]) => !/^(?:test|fn\/testing)\/|\.test\.ts$/.test(name));

test('no file imports itself, however indirectly', () => {
  const idOf = (name) => name.replace(/(?:\/index)?(?:\.ts)?$/, '');
  const imports = new Map(
    all.map(([name, text]) => [
      idOf(name),
      Array.from(text.matchAll(/ from '(\.[^']*)'/g), ([, to]) => idOf(join(dirname(name), to))),
    ]),
  );
  const isCircular = (start) => {
    const reached = new Set(imports.get(start));
    for (const id of reached) for (const next of imports.get(id) ?? []) reached.add(next);
    return reached.has(start);
  };
  assert.ok(imports.get('fn/pipeline').includes('fn/plan'));
  assert.equal([...imports.keys()].filter(isCircular), []);
});

test('nothing in fn/ imports from test/', () => {
  const importers = all.filter(
    ([name, text]) => name.startsWith('fn/') && /from '(?:\.\.\/)+test\//.test(text),
  );
  assert.equal(
    importers.map(([name]) => name),
    [],
  );
});

test("only istio/ spells Istio's labels and annotations, messages aside", () => {
  const spellers = files.filter(
    ([name, text]) =>
      !/^fn\/(?:istio|findings)\//.test(name) &&
      /'[^'\n]*(?:istio\.io\/|istio-injection)/.test(text),
  );
  assert.equal(
    spellers.map(([name]) => name),
    [],
  );
});

test.run();
