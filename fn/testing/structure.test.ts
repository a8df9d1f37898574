import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { filesIn } from './folders';
import { ROOT } from './paths';
import { suite } from './suite';

const test = suite('the structure of the source');

const files = Object.entries(filesIn(join(ROOT, 'fn'))).filter(
  ([name]) => name.endsWith('.ts') && !/^testing\/|\.test\.ts$|generated\//.test(name),
);

test('no file imports itself, however indirectly', () => {
  const idOf = (name) => name.replace(/(?:\/index)?(?:\.ts)?$/, '');
  const imports = new Map(
    files.map(([name, text]) => [
      idOf(name),
      Array.from(text.matchAll(/ from '(\.[^']*)'/g), ([, to]) => idOf(join(dirname(name), to))),
    ]),
  );
  const isCircular = (start) => {
    const reached = new Set(imports.get(start));
    for (const id of reached) for (const next of imports.get(id) ?? []) reached.add(next);
    return reached.has(start);
  };
  assert.ok(imports.get('pipeline').includes('plan'));
  assert.equal([...imports.keys()].filter(isCircular), []);
});

test("only istio/ spells Istio's labels and annotations, messages aside", () => {
  const spellers = files.filter(
    ([name, text]) =>
      !/^(?:istio|findings)\//.test(name) && /'[^'\n]*(?:istio\.io\/|istio-injection)/.test(text),
  );
  assert.equal(
    spellers.map(([name]) => name),
    [],
  );
});

test.run();
