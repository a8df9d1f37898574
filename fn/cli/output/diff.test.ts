import { applyPatch, createTwoFilesPatch } from 'diff';
import * as assert from 'uvu/assert';
import { render } from '../../index';
import { runOnStream } from '../../pipeline';
import { DIFFED_FILES } from '../../testing/diffed-files';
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

test.run();
