import { Configs } from 'kpt-functions/dist/src/types';
import * as assert from 'uvu/assert';
import { findingFromError } from './findings/finding';
import * as library from './index';
import { configMap, experiment, hydrated, namespace } from './testing/builders';
import { readAll, toYaml } from './testing/second-reader';
import { suite } from './testing/suite';

const test = suite('the library');

const objects = () => readAll(toYaml(experiment({ spec: { maxTrialCount: 0 } }), namespace()));

test('its exports are the released ones', () => {
  assert.equal(Object.keys(library).sort(), [
    'hydrateResourceList',
    'katibHydrate',
    'policy',
    'preview',
    'render',
    'revert',
  ]);
});

test('the KptFunc gives the objects of a render, and results in the words of the SDK', async () => {
  const configs = new Configs(objects(), configMap('c', { 'istio.mode': 'wrap' }));
  await library.katibHydrate(configs);
  assert.equal(configs.getAll().reverse(), hydrated(objects(), { istio: { mode: 'wrap' } }));
  assert.equal(
    configs.getResults().map(({ severity }) => severity),
    ['warn', 'info', 'info'],
  );
});

test('bad input is returned and not thrown', async () => {
  assert.is(library.render(toYaml(namespace()), { config: 'a: [' }).ok, false);
  const configs = new Configs(objects(), configMap('c', { nope: 'x' }));
  await library.katibHydrate(configs);
  assert.equal([configs.getAll(), configs.getResults()[0].severity], [objects(), 'error']);
});

test('a fault of ours becomes a finding too', () => {
  assert.is(findingFromError(new TypeError('oops')).code, 'internal-error');
});

test.run();
