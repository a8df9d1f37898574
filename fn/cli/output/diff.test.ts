import { applyPatch, createTwoFilesPatch } from 'diff';
import * as assert from 'uvu/assert';
import { render } from '../../index';
import { runOnStream } from '../../pipeline';
import { experiment, namespace } from '../../testing/builders';
import { cli } from '../../testing/cli';
import { DIFFED_FILES } from '../../testing/diffed-files';
import { objectsIn, toYaml } from '../../testing/second-reader';
import { suite } from '../../testing/suite';
import { unifiedDiff } from './diff';

const test = suite('--diff');

const headersIn = (diff) => diff.match(/^@@ .*/gm);

for (const [name, text] of Object.entries(DIFFED_FILES)) {
  test(`${name} gets the hunks of a whole-file diff, which lead to the render`, () => {
    const inputs = [{ name, text }];
    const diff = unifiedDiff(runOnStream(inputs).written, inputs);
    const { output } = render(text);
    assert.is(applyPatch(text, diff), output);
    assert.equal(
      headersIn(diff),
      headersIn(createTwoFilesPatch(name, name, text, output, '', '', { context: 3 })),
    );
  });
}

test('a List keeps its local config and its order', () => {
  const config = { apiVersion: 'katib-hydrate.dev/v1beta1', kind: 'KatibHydrate' };
  const items = [experiment(), config, namespace()];
  const input = toYaml({ apiVersion: 'v1', kind: 'List', items });
  const after = objectsIn(applyPatch(input, cli(['render', '--diff'], { input }).stdout) || '');
  assert.equal(
    after.map(({ kind }) => kind),
    ['Experiment', 'KatibHydrate', 'Namespace'],
  );
  assert.is(after[0].spec.metricsCollectorSpec.collector.kind, 'Push');
});

test.run();
