/** Inputs of the shapes that invite work which grows with the square of their size. */
import * as assert from 'uvu/assert';
import { changesBetween } from '../cli/output/line-changes';
import { render } from '../index';
import { asBlockList } from './bench/inputs';
import { configMap, experiment, namespace } from './builders';
import { toYaml } from './second-reader';
import { suite } from './suite';

const test = suite('the cost of a larger input');

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const unsorted = (count) =>
  many(count, (index) => (index % 2 ? namespace(`team-${index}`) : configMap(`map-${index}`, {})));
const rendering = (text) => () => assert.ok(render(text).ok);

/** Each gives the work for a size. Ten times the count beside it lets such work outweigh the rest. */
const SHAPES = {
  'a List out of order': [2000, (count) => rendering(asBlockList(toYaml(...unsorted(count))))],
  'the same with a comment above each item': [
    4000,
    (count) => rendering(asBlockList(toYaml(...unsorted(count))).replace(/^- /gm, '# note\n- ')),
  ],
  'a List on one line that is not JSON': [
    2000,
    (count) =>
      rendering(`{apiVersion: v1, kind: List, items: ${JSON.stringify(unsorted(count))}}\n`),
  ],
  'runs of spaces': [
    30_000,
    (count) => rendering(toYaml(experiment()).replace(/(?<=:) |(?=\n)/g, ' '.repeat(count))),
  ],
  'the diff of a document with changes throughout': [
    1000,
    (count) => {
      // A line that only one side has would be found at no cost.
      const [before, after] = [1, 2].map((times) =>
        many(count, (index) => `name: ${index}\n${'same\n'.repeat(times)}`).join(''),
      );
      const sizes = ({ from, to, added }) => [to - from, added.length];
      return () =>
        assert.equal(
          [...changesBetween(before, after, 0)].map(sizes),
          many(count, () => [0, 1]),
        );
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
