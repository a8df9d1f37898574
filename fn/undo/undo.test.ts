import * as assert from 'uvu/assert';
import { render, revert } from '../index';
import {
  configMap,
  configText,
  experiment,
  hydrated,
  job,
  operatorJob,
  podOf,
  run,
} from '../testing/builders';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';
import { RECORD_ANNOTATION } from './record';

const test = suite('undoing after people have edited');

const VIA_ENVIRONMENT = {
  istio: { mode: 'wrap' },
  collector: { mode: 'webhook' },
  arguments: 'exact',
};
const trainerOf = (object) => podOf(object).spec.containers.at(-1);
const original = () =>
  JSON.parse(
    JSON.stringify(
      experiment({
        podMetadata: {
          annotations: {
            'proxy.istio.io/config': 'concurrency: 2',
            'traffic.sidecar.istio.io/excludeOutboundPorts': '5432',
          },
        },
      }),
    ),
  );

// Edits to the user's own values. Each is made to the hydrated object and to the original, and the two must then agree.
const OWN_EDITS = {
  'an argument added': (object) => trainerOf(object).command.push('--fast'),
  'an argument changed': (object) => trainerOf(object).command.splice(-2, 1, 'other.py'),
  'a container put first': (object) =>
    podOf(object).spec.containers.unshift({ name: 'first', image: 'a' }),
  'the container renamed': (object) =>
    (trainerOf(object).name = object.spec.trialTemplate.primaryContainerName = 'renamed'),
  'a variable put first': (object) =>
    (trainerOf(object).env = [{ name: 'A', value: 'b' }, ...(trainerOf(object).env ?? [])]),
  'a volume added to a generated list': (object) =>
    (podOf(object).spec.volumes = [...(podOf(object).spec.volumes ?? []), { name: 'v' }]),
  'a label added to a generated map': (object) =>
    (podOf(object).metadata.labels = { ...podOf(object).metadata.labels, a: 'b' }),
  "the user's proxy config changed": (object) => {
    const { annotations } = podOf(object).metadata;
    annotations['proxy.istio.io/config'] = annotations['proxy.istio.io/config'].replace('2', '4');
  },
  'a port added after the generated one': (object) =>
    (podOf(object).metadata.annotations['traffic.sidecar.istio.io/excludeOutboundPorts'] +=
      ',3306'),
};
for (const [name, change] of Object.entries(OWN_EDITS)) {
  test(`${name} survives revert and render`, () => {
    for (const config of [{}, VIA_ENVIRONMENT]) {
      const [stored] = hydrated([original()], config);
      const expected = original();
      [stored, expected].forEach(change);
      assert.equal(objectsIn(revert(toYaml(stored)).output), [expected]);
      assert.equal(hydrated([stored], config), hydrated([expected], config));
    }
  });
}

test('an argument that moved to a variable can be edited there', () => {
  const [stored] = hydrated([original()], VIA_ENVIRONMENT);
  trainerOf(stored).env[0].value = '--rate=${trialParameters.lr}';
  assert.equal(trainerOf(objectsIn(revert(toYaml(stored)).output)[0]).command, [
    'python',
    'train.py',
    '--rate=${trialParameters.lr}',
  ]);
});

const POD = 'spec.trialTemplate.trialSpec.spec.template';
const GENERATED_EDITS = {
  [`${POD}.spec.containers[0].command[2]`]: (object) => (trainerOf(object).command[2] += 'echo\n'),
  [`${POD}.spec.containers[0].command[0]`]: (object) => (trainerOf(object).command[0] = 'bash'),
  [`${POD}.spec.initContainers[0]`]: (object) =>
    (podOf(object).spec.initContainers[0].image = 'other'),
  [`${POD}.spec.volumes`]: (object) => podOf(object).spec.volumes.pop(),
  'spec.metricsCollectorSpec.collector.kind': (object) =>
    (object.spec.metricsCollectorSpec.collector.kind = 'File'),
};
for (const [field, change] of Object.entries(GENERATED_EDITS)) {
  test(`an edit at ${field} is an error that names it`, () => {
    const [stored] = hydrated([experiment({ container: { command: ['sh', '-c', 'train'] } })]);
    change(stored);
    for (const { output, findings } of [run([stored]), revert(toYaml(stored))]) {
      assert.equal(
        [output, findings.map((found) => [found.code, found.field])],
        ['', [['generated-text-edited', field]]],
      );
    }
  });
}

test('an argument that moved to a variable can be deleted with it', () => {
  const [stored] = hydrated([original()], VIA_ENVIRONMENT);
  trainerOf(stored).command.pop();
  delete trainerOf(stored).env;
  assert.equal(trainerOf(objectsIn(revert(toYaml(stored)).output)[0]), {
    ...trainerOf(original()),
    command: ['python', 'train.py'],
  });
});

test('a replica type or a ConfigMap entry can be renamed or deleted', () => {
  const tfJob = toYaml(
    experiment({
      template: { trialSpec: operatorJob('TFJob', 'tfReplicaSpecs', { Master: 1, Worker: 1 }) },
    }),
  );
  const templates = toYaml(
    configMap(
      't',
      { 'a.yaml': toYaml(job()) },
      { labels: { 'katib.kubeflow.org/component': 'trial-templates' } },
    ),
  );
  const edits = [
    [tfJob, /^( +)Master:/m, '$1Chief:'],
    [tfJob, /^( +)Worker:[^]*/m, ''],
    [templates, /^( +)a.yaml:/m, '$1b.yaml:'],
  ];
  for (const [source, from, to] of edits) {
    for (const config of [{}, { istio: { mode: 'ambient' } }]) {
      assert.fixture(
        revert(run(source, config).output.replace(from, to)).output,
        source.replace(from, to),
      );
    }
  }
});

test('a generated command that no record covers is an error, under revert too', () => {
  const [copied, unrecorded] = [1, 2].map(() => hydrated([original()])[0]);
  podOf(copied).spec.containers.push({ ...trainerOf(copied), name: 'copy' });
  delete unrecorded.metadata.annotations;
  for (const { findings } of [copied, unrecorded].flatMap((stored) => [
    run([stored]),
    revert(toYaml(stored)),
  ])) {
    assert.equal(
      findings.map(({ code }) => code),
      ['generated-text-unrecorded'],
    );
  }
});

test('a record that is damaged or from a later release is an error', () => {
  for (const record of ['{', '{"version":1,"changes":[["add","9/a","h"]]}', '{"version":2}']) {
    const [stored] = hydrated([original()]);
    stored.metadata.annotations[RECORD_ANNOTATION] = record;
    assert.equal(
      run([stored]).findings.map(({ code }) => code),
      ['unreadable-record'],
    );
  }
});

test('skip leaves a hydrated object alone, except under revert', () => {
  const [stored] = hydrated([original()]);
  stored.metadata.annotations['katib-hydrate.dev/skip'] = 'true';
  assert.is(run([stored], VIA_ENVIRONMENT).output, toYaml(stored));
  assert.equal(objectsIn(revert(toYaml(stored)).output)[0].spec, original().spec);
});

test('comments put on generated lines outlive a change of config', () => {
  const stored = run([original()]).output.replace('restartPolicy: Always', '$& # reviewed');
  assert.is(run(stored).output, stored);
  assert.match(
    render(stored, { config: configText(VIA_ENVIRONMENT), set: { rehydrate: '*' } }).output,
    '# reviewed',
  );
});

test('a port that the user adds to a generated list stays theirs, wherever it stands', () => {
  const key = 'traffic.sidecar.istio.io/excludeOutboundPorts';
  const portsIn = ({ output }) => podOf(objectsIn(output)[0]).metadata.annotations[key];
  for (const ports of ['6789,5432', '5432, 6789']) {
    const [stored] = hydrated([experiment()]);
    podOf(stored).metadata.annotations[key] = ports;
    assert.is(portsIn(run([stored])), '5432,6789');
    assert.is(portsIn(revert(toYaml(stored))), '5432');
  }
});

test.run();
