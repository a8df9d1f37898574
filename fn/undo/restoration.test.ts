import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import { configText, experiment, hydrated, operatorJob, podOf, run } from '../testing/builders';
import { cli } from '../testing/cli';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { RECORD_ANNOTATION } from './record';

const test = suite('edited generated text, and --force');

const plain = (object) => objectsIn(toYaml(object))[0];
const trainerOf = (object) => podOf(object).spec.containers[0];
const collectorOf = (object) => podOf(object).spec.initContainers.at(-1);
const forced = (object) => revert(toYaml(object), { force: true });
const codes = ({ findings }) =>
  findings.flatMap(({ severity, code }) => (severity === 'info' ? [] : code));

test('text that is just what the config generates is no error, whatever the record says', () => {
  const spec = { collector: { images: { StdOut: 'mirror/collector:2' } } };
  const [stored] = hydrated([experiment()]);
  collectorOf(stored).image = 'mirror/collector:2';
  assert.equal(hydrated([stored], spec), hydrated([experiment()], spec));
  assert.equal(codes(run([stored])), ['generated-text-edited']);
});

test('--force says what it drops, even under findings.strict and findings.suppress', () => {
  const [stored] = hydrated([experiment()]);
  collectorOf(stored).env = [{ name: 'MINE', value: 'x' }];
  const config = configText({ findings: { strict: true, suppress: ['generated-text-dropped'] } });
  const { output, findings } = render(toYaml(stored), { config, force: true });
  assert.equal(objectsIn(output), hydrated([experiment()]));
  assert.match(findings[0].message, '"env":[{"name":"MINE","value":"(hidden)"}]');

  const { status, stdout, stderr } = cli(['revert', '--force'], { input: toYaml(stored) });
  assert.equal([status, objectsIn(stdout)], [0, [plain(experiment())]]);
  assert.match(stderr, 'MINE');
});

test("under --force, a value that replaces a generated one is the user's", () => {
  const source = { fileSystemPath: { kind: 'File', path: '/out/metrics.log' } };
  const wanted = experiment({
    spec: { metricsCollectorSpec: { collector: { kind: 'File' }, source } },
  });
  for (const written of [undefined, { collector: { kind: 'StdOut' } }]) {
    const [stored] = hydrated([experiment({ spec: { metricsCollectorSpec: written } })]);
    stored.spec.metricsCollectorSpec = wanted.spec.metricsCollectorSpec;
    const { output } = render(toYaml(stored), { force: true });
    assert.equal(objectsIn(output)[0].spec, hydrated([wanted])[0].spec);
    assert.equal(objectsIn(revert(output).output), [plain(wanted)]);
  }

  const [stored] = hydrated([experiment()]);
  const annotations = { 'sidecar.istio.io/nativeSidecar': 'false' };
  Object.assign(podOf(stored).metadata.annotations, annotations);
  assert.equal(objectsIn(forced(stored).output), [
    plain(experiment({ podMetadata: { annotations } })),
  ]);
});

const COMMANDS = {
  "a word among the wrapper's": [(command) => command.splice(1, 0, '-e'), ['train']],
  'the script deleted': [(command) => command.splice(2, 1), ['train']],
  'the last word of the wrapper deleted': [(command) => command.splice(3, 1), ['train']],
  "the user's own shell in place of all": [
    (command) => command.splice(0, 9, 'sh', '-c', 'train'),
    ['sh', '-c', 'train'],
  ],
};
for (const [name, [edit, expected]] of Object.entries(COMMANDS)) {
  test(`with ${name}, --force leaves the user's words`, () => {
    const [stored] = hydrated([experiment({ container: { command: ['train'] } })]);
    edit(trainerOf(stored).command);
    assert.equal(codes(revert(toYaml(stored))), ['generated-text-edited']);
    assert.equal(trainerOf(objectsIn(forced(stored).output)[0]).command, expected);
  });
}

test('a container that is written anew under its old name is taken as it is', () => {
  const [stored] = hydrated([experiment()]);
  const source = experiment({ container: { command: ['sh', '-c', 'train'] } });
  podOf(stored).spec.containers = [trainerOf(source)];
  assert.equal(objectsIn(revert(toYaml(stored)).output), [plain(source)]);
});

test('replica types that are renamed or deleted together are told apart', () => {
  const withRoles = (roles) =>
    experiment({ template: { trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', roles) } });
  for (const mode of ['native', 'wrap']) {
    for (const roles of [{ Chief: 1, PS: 2 }, { Chief: 1 }]) {
      const [stored] = hydrated([withRoles({ Master: 1, Worker: 2 })], { istio: { mode } });
      const { spec } = stored.spec.trialTemplate.trialSpec;
      const { Master, Worker } = spec.tfReplicaSpecs;
      spec.tfReplicaSpecs = { Chief: Master, ...(roles.PS && { PS: Worker }) };
      assert.equal(objectsIn(revert(toYaml(stored)).output), [plain(withRoles(roles))]);
    }
  }
});

test('a native sidecar that stands where a promoted container stood stays one', () => {
  const containers = [trainerOf(experiment()), { name: 'helper', image: 'a' }];
  const [stored] = hydrated([experiment({ pod: { containers } })], {
    sidecars: { promote: ['helper'] },
  });
  const own = Object.assign(podOf(stored).spec.initContainers[0], { name: 'proxy' });
  const { spec } = podOf(objectsIn(revert(toYaml(stored)).output)[0]);
  assert.equal([spec.initContainers, spec.containers.length], [[own], 1]);
});

test('--force unwraps a copied container, and undoes the rest by the record', () => {
  const [stored] = hydrated([experiment()]);
  const source = plain(experiment());
  for (const object of [stored, source])
    podOf(object).spec.containers.push({ ...trainerOf(object), name: 'copy' });
  assert.equal(objectsIn(forced(stored).output), [source]);
});

test('without a record, each kind of collector is declared again', () => {
  const customCollector = { name: 'own', image: 'own:1' };
  const source = { fileSystemPath: { kind: 'File', path: '/m/log' } };
  for (const metricsCollectorSpec of [
    { collector: { kind: 'StdOut' } },
    { collector: { kind: 'File' }, source },
    { collector: { kind: 'File' } },
    { collector: { kind: 'TensorFlowEvent' } },
    { collector: { kind: 'Custom', customCollector }, source },
  ]) {
    const [stored] = hydrated([experiment({ spec: { metricsCollectorSpec } })]);
    stored.metadata.annotations[RECORD_ANNOTATION] = '{';
    const [result] = objectsIn(forced(stored).output);
    assert.equal(result.spec.metricsCollectorSpec, metricsCollectorSpec);
    assert.equal(podOf(result).spec.containers, podOf(plain(experiment())).spec.containers);
  }
});

test("without a record, a volume of the user's that has a generated volume's name stays", () => {
  const source = experiment({
    container: { volumeMounts: [{ name: 'metrics-volume', mountPath: '/scratch' }] },
    pod: { volumes: [{ name: 'metrics-volume', emptyDir: {} }] },
  });
  const [stored] = hydrated([source]);
  delete stored.metadata.annotations;
  assert.equal(podOf(objectsIn(forced(stored).output)[0]).spec, podOf(plain(source)).spec);
});

test('a TrainJob whose record is gone does not get the generated patch twice', () => {
  const trialSpec = {
    apiVersion: 'trainer.kubeflow.org/v1alpha1',
    kind: 'TrainJob',
    spec: { runtimeRef: { name: 'torch' }, runtimePatches: [{ manager: 'example.com/mine' }] },
  };
  const source = experiment({ template: { trialSpec, primaryContainerName: 'node' } });
  const [stored] = hydrated([source]);
  delete stored.metadata.annotations;
  assert.equal(codes(run([stored])), ['generated-text-unrecorded']);
  assert.equal(objectsIn(forced(stored).output), [plain(source)]);
});

test("with no config, an edit of the user's draws no warning, and a lost setting does", () => {
  const [stored] = hydrated([experiment()]);
  stored.spec.objective.objectiveMetricName = 'error';
  trainerOf(stored).name = stored.spec.trialTemplate.primaryContainerName = 'main';
  assert.equal(codes(render(toYaml(stored))), []);
  const mirrored = run([experiment()], { collector: { images: { StdOut: 'mirror' } } }).output;
  assert.equal(codes(render(mirrored.replace('trainer:1', 'trainer:2'))), ['config-missing']);
});

test('with no config, a name that loses its hash draws a warning, unless the object itself asks for one', () => {
  const { output } = run([experiment()], { names: { hashSuffix: true } });
  assert.equal(codes(render(output.replace('trainer:1', 'trainer:2'))), ['config-missing']);
  const [stored] = objectsIn(output);
  stored.metadata.annotations['katib-hydrate.dev/set'] = 'names.hashSuffix=true';
  stored.spec.objective.objectiveMetricName = 'error';
  assert.equal(codes(render(toYaml(stored))), []);
});

test.run();
