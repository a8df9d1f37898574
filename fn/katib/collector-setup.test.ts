import * as assert from 'uvu/assert';
import { experiment, hydrated, katibConfig, podOf } from '../testing/builders';
import { suite } from '../testing/suite';

const test = suite("a collector's image and resources");

test('of two entries of katib-config for one collector only the last counts', () => {
  const metricsCollectors = [
    { kind: 'StdOut', image: 'first:1', resources: { limits: { memory: '7Gi' } } },
    { kind: 'StdOut', image: 'last:1' },
  ];
  const objects = hydrated([katibConfig({ metricsCollectors }), experiment()]);
  const [{ image, resources }] = podOf(objects[1]).spec.initContainers;
  assert.equal([image, resources.limits.memory], ['last:1', '100Mi']);
});

test.run();
