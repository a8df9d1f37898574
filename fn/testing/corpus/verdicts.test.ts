/** Our admission checks against what Katib's real webhooks said of mutated examples. */
import { applyPatch } from 'fast-json-patch';
import { readFileSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { render } from '../../index';
import { filesIn } from '../folders';
import { corpusPath } from '../paths';
import { readAll } from '../second-reader';
import { suite } from '../suite';

const test = suite("Katib's verdicts");

const examples = filesIn(corpusPath('katib-examples'));
const configMaps = readFileSync(corpusPath('katib-install.yaml'), 'utf8')
  .split(/^---\n/m)
  .filter((text) => /^kind: ConfigMap$/m.test(text));

const judged = readFileSync(corpusPath('..', 'cases', 'admission', 'verdicts.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => {
    const verdict = JSON.parse(line);
    const seed = readAll(examples[verdict.seed]).find(({ kind }) => kind === 'Experiment');
    seed.metadata.namespace = 'lab';
    const experiment = applyPatch(seed, verdict.patch).newDocument;
    const text = JSON.stringify(experiment);
    const needed = configMaps.filter(
      (map) => map.includes('KatibConfig') || text.includes('configMap'),
    );
    const { findings } = render([...needed, text].join('---\n'));
    return { ...verdict, findings };
  });

const claimsRefusal = ({ message }) => /^(?:Katib|The cluster) refuses/.test(message);
const shown = ({ seed, patch, message, findings }) =>
  JSON.stringify({ seed, patch, message, said: findings.filter(claimsRefusal)[0]?.message });

test('no refusal is missed', () => {
  const refused = judged.filter(({ admitted }) => !admitted);
  // An object of the wrong shape stops the run before any check.
  const isCaught = (found) => claimsRefusal(found) || found.code === 'wrong-shape';
  assert.ok(refused.length > 600);
  assert.equal(refused.filter(({ findings }) => !findings.some(isCaught)).map(shown), []);
});

test('nothing that was admitted is called refused', () => {
  const admitted = judged.filter((verdict) => verdict.admitted);
  assert.ok(admitted.length > 400);
  assert.equal(admitted.filter(({ findings }) => findings.some(claimsRefusal)).map(shown), []);
});

test('no input is a fault of ours', () => {
  const crashed = judged.filter(({ findings }) =>
    findings.some(({ code }) => code === 'internal-error'),
  );
  assert.equal(crashed.map(shown), []);
});

test.run();
