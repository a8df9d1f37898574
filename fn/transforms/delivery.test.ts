import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import {
  configMap,
  configText,
  experiment,
  hydrated,
  katibConfig,
  podOf,
  run,
} from '../testing/builders';
import { cli } from '../testing/cli';
import { filesIn, folderWith } from '../testing/folders';
import { objectsIn, readAll, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('Profiles and mirrors');

const PROFILE = { apiVersion: 'kubeflow.org/v1', kind: 'Profile', metadata: { name: 'team' } };
const TEAM = toYaml(experiment(), configMap('data', {}, { namespace: 'team' }), PROFILE);
const WAVES = { order: { syncWaves: true } };
const wavesIn = (text) =>
  objectsIn(text).map(
    ({ kind, metadata }) =>
      `${kind} ${metadata.annotations?.['argocd.argoproj.io/sync-wave'] ?? 0}`,
  );
const current = (text) => render(text, { config: configText(WAVES) }).output;

test('a Profile ranks as the Namespace that it creates: in a stream, in waves and in a folder', () => {
  assert.equal(wavesIn(current(TEAM)), ['Profile -1', 'ConfigMap 0', 'Experiment 1']);
  assert.fixture(current(current(TEAM)), current(TEAM));
  const folder = folderWith();
  cli(['render', '-o', folder], { input: TEAM });
  assert.is(Object.keys(filesIn(folder))[1], '00_profile.kubeflow.org_team.yaml');
});

test('it stays behind its own CRD', () => {
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'profiles.kubeflow.org' },
  };
  assert.equal(wavesIn(current(`${TEAM}---\n${toYaml(crd)}`)), [
    'CustomResourceDefinition 0',
    'ConfigMap 0',
    'Profile 0',
    'Experiment 1',
  ]);
});

const MIRROR = { collector: { registry: 'mirror.example:5000/all' } };
const installWith = (...images) =>
  katibConfig({
    metricsCollectors: images.map((image, index) => ({ kind: index ? 'File' : 'StdOut', image })),
    suggestions: [{ algorithmName: 'random', image: 'ghcr.io/katib/random:1' }],
  });
const runtimeOf = ({ data }) => readAll(data['katib-config.yaml'])[0].runtime;

test('collector.registry replaces a host, or gives one, in our pod and in katib-config alike', () => {
  for (const image of [
    'ghcr.io/katib/collector:1',
    'localhost:5000/katib/collector:1',
    'katib/collector:1',
    'mirror.example:5000/all/katib/collector:1',
  ]) {
    const [install, sweep] = hydrated([installWith(image, image), experiment()], MIRROR);
    const { metricsCollectors, suggestions } = runtimeOf(install);
    for (const moved of [...metricsCollectors, ...podOf(sweep).spec.initContainers])
      assert.is(moved.image, 'mirror.example:5000/all/katib/collector:1', image);
    assert.is(suggestions[0].image, 'ghcr.io/katib/random:1');
  }
});

test('it is undone, and leaves an image that the config names', () => {
  const source = toYaml(installWith('ghcr.io/katib/collector:1'), experiment());
  const { output } = run(source, {
    collector: { ...MIRROR.collector, images: { StdOut: 'own.example/collector:2' } },
  });
  assert.is(podOf(objectsIn(output)[1]).spec.initContainers[0].image, 'own.example/collector:2');
  assert.fixture(revert(output).output, source);
});

test.run();
