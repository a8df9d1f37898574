/** The corpus is not ours to store, so what release 1 made of it is kept as digests. */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { render } from '../../index';
import { configText } from '../builders';
import { filesIn } from '../folders';
import { corpusPath, ROOT } from '../paths';
import { suite } from '../suite';

const test = suite('the corpus, as release 1 rendered it');

const inputs = {
  ...filesIn(corpusPath('katib-examples')),
  'katib-install.yaml': readFileSync(corpusPath('katib-install.yaml'), 'utf8'),
};
const CONFIGS = ['native', 'wrap', 'ambient', 'disabled', 'ignore'].flatMap((istio) =>
  ['native', 'container', 'webhook'].map((collector) =>
    configText({ istio: { mode: istio, overrideOptOut: true }, collector: { mode: collector } }),
  ),
);
const digests = readFileSync(join(ROOT, 'testdata', 'formats', 'v1', 'corpus.sha256'), 'utf8');

for (const [name, text] of Object.entries(inputs)) {
  test(`${name} is unchanged under every pair of modes`, () => {
    const hash = createHash('sha256');
    for (const config of [configText(), ...CONFIGS]) hash.update(render(text, { config }).output);
    assert.ok(digests.includes(`${hash.digest('hex')}  ${name}\n`));
  });
}

test.run();
