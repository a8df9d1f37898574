/** Inputs of the shapes that invite work which grows with the square of their size. */
import * as assert from 'uvu/assert';
import { unifiedDiff } from '../fn/cli/output/diff';
import { render } from '../fn/index';
import { objectsIn } from '../fn/krm/stream';
import { runOnStream } from '../fn/pipeline';
import { asBlockList, experiments, templates } from './bench/inputs';
import { configMap, experiment, namespace, operatorJob } from '../fn/testing/builders';
import { lockOf } from '../fn/testing/locks';
import { toYaml } from '../fn/testing/second-reader';
import { suite } from '../fn/testing/suite';

const test = suite('the cost of a larger input');

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const unsorted = (count) =>
  many(count, (index) => (index % 2 ? namespace(`team-${index}`) : configMap(`map-${index}`, {})));
const rendering = (text) => () => assert.ok(render(text).ok);

/** Each gives the work for a size. Ten times the count beside it lets such work outweigh the rest. */
const SHAPES = {
  'a List out of order': [2000, (count) => rendering(asBlockList(toYaml(...unsorted(count))))],
  'the same with a comment above each item': [
    2000,
    (count) => rendering(asBlockList(toYaml(...unsorted(count))).replace(/^- /gm, '# note\n- ')),
  ],
  'a List on one line that is not JSON': [
    2000,
    (count) =>
      rendering(`{apiVersion: v1, kind: List, items: ${JSON.stringify(unsorted(count))}}\n`),
  ],
  'runs of spaces': [
    8000,
    (count) => rendering(toYaml(experiment()).replace(/(?<=:) |(?=\n)/g, ' '.repeat(count))),
  ],
  'templates in one ConfigMap': [30, (count) => rendering(templates(count))],
  'remembered Experiments whose new hydration would fail': [
    40,
    (count) => {
      const context = lockOf(render(experiments(count)).output);
      const set = { 'sidecars.add.0.name': 'trainer', 'sidecars.add.0.image': 'helper:1' };
      assert.is(render(experiments(1), { set }).findings[0].code, 'name-taken');
      return () => assert.ok(render(experiments(count), { context, set }).ok);
    },
  ],
  'the diff of a file of Experiments': [
    100,
    (count) => {
      const inputs = [{ name: 'input', text: experiments(count) }];
      const { written } = runOnStream(inputs);
      return () => assert.ok(unifiedDiff(written, inputs).split('\n@@').length > count);
    },
  ],
};

/** Time on the processor, which other tests do not lengthen as they do that on the clock. */
function microsecondsOf(work) {
  const start = process.cpuUsage();
  work();
  return process.cpuUsage(start).user;
}

for (const [name, [count, workFor]] of Object.entries(SHAPES)) {
  test(`${name}: ten times the size takes under twenty times as long`, () => {
    const [small, large] = [count, 10 * count].map((size) => microsecondsOf(workFor(size)));
    assert.ok(large < 20 * Math.max(small, 100_000), `${small} µs, then ${large} µs`);
  });
}

const copies = (count, text) =>
  many(count, (index) => text.replace('name: tune', `name: tune-${index}`)).join('---\n');
const roles = Object.fromEntries(many(500, (index) => [`Role${index}`, 1]));
const SIDECAR = { 'sidecars.add.0.name': 'helper', 'sidecars.add.0.image': 'a'.repeat(300_000) };

/** Each is within the limits on what is read. */
const REFUSED = {
  'too many pod templates': () => {
    const trialSpec = operatorJob('TFJob', 'tfReplicaSpecs', roles);
    return [copies(31, toYaml(experiment({ template: { trialSpec } }))), {}];
  },
  'too much output, from the config': () => [copies(1000, toYaml(experiment())), SIDECAR],
  'too much output, from deep indentation': () => {
    const indented = toYaml(experiment()).replace(/(?<=trialSpec:\n[^]*)^ /gm, ' '.repeat(2000));
    return [copies(1000, indented), {}];
  },
};

for (const [name, make] of Object.entries(REFUSED)) {
  test(`${name}: the refusal takes under three times as long as a parse`, () => {
    const [text, set] = make();
    const parse = microsecondsOf(() => objectsIn([{ name, text }]).map(({ stored }) => stored));
    const refusal = microsecondsOf(() =>
      assert.is(render(text, { set }).findings[0].code, 'limit-exceeded'),
    );
    assert.ok(refusal < 3 * parse, `${parse} µs, and ${refusal} µs`);
  });
}

test.run();
