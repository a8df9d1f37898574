/** Inputs of the shapes that invite work which grows with the square of their size. */
import * as assert from 'uvu/assert';
import { unifiedDiff } from '../fn/cli/output/diff';
import { render } from '../fn/index';
import { runOnStream } from '../fn/pipeline';
import { asBlockList, experiments, templates } from './bench/inputs';
import { configMap, experiment, namespace } from '../fn/testing/builders';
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

test.run();
