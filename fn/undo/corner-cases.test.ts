import * as assert from 'uvu/assert';
import { revert } from '../index';
import { configMap, experiment, hydrated, job, podOf, run } from '../testing/builders';
import { LABELLED, WEBHOOK, WRAP } from '../testing/finding-cases/parts';
import { objectsIn, toYaml } from '../testing/second-reader';
import { suite } from '../testing/suite';

const test = suite('undoing unusual edits');

const RECORD = 'katib-hydrate.dev/applied';
const EXCLUDED_PORTS = 'traffic.sidecar.istio.io/excludeOutboundPorts';
const INJECT = 'sidecar.istio.io/inject';

const annotated = (annotations, config) =>
  hydrated([experiment({ podMetadata: { annotations } })], config)[0];
const reverted = (object) => {
  const { ok, output, findings } = revert(toYaml(object));
  assert.ok(ok, JSON.stringify(findings));
  return objectsIn(output)[0];
};

test('a port of the user that starts with the digits of a generated one is left whole', () => {
  const stored = annotated({ [EXCLUDED_PORTS]: '5432' }, WRAP);
  podOf(stored).metadata.annotations[EXCLUDED_PORTS] += ',3306,67890';
  assert.is(podOf(reverted(stored)).metadata.annotations[EXCLUDED_PORTS], '5432,3306,67890');
});

test('a value that the user has put where hydration dropped one stays', () => {
  const stored = annotated(
    { [INJECT]: 'false' },
    { istio: { mode: 'wrap', overrideOptOut: true } },
  );
  assert.is(podOf(stored).metadata.annotations[INJECT], undefined);
  podOf(stored).metadata.annotations[INJECT] = 'true';
  assert.is(podOf(reverted(stored)).metadata.annotations[INJECT], 'true');
});

test('a generated list is removed when the user deletes its only item and leaves its key', () => {
  const [stored] = hydrated([experiment()], { ...WRAP, ...WEBHOOK, arguments: 'exact' });
  const [trainer] = podOf(stored).spec.containers;
  trainer.command.pop();
  trainer.env = null;
  assert.equal(Object.keys(podOf(reverted(stored)).spec.containers[0]), [
    'name',
    'image',
    'command',
  ]);
});

test('an item that slides into the place of a deleted one is not taken for it', () => {
  const jobSet = (...names) => {
    const replicatedJobs = names.map((name) => ({ name, template: { spec: job().spec } }));
    const trialSpec = {
      apiVersion: 'jobset.x-k8s.io/v1alpha2',
      kind: 'JobSet',
      spec: { replicatedJobs },
    };
    return experiment({ template: { trialSpec } });
  };
  const [stored] = hydrated([jobSet('first', 'second')]);
  stored.spec.trialTemplate.trialSpec.spec.replicatedJobs.shift();
  assert.equal(reverted(stored), objectsIn(toYaml(jobSet('second')))[0]);
});

test('a generated value is known whatever the order of its keys', () => {
  const [stored] = hydrated([experiment()]);
  const { spec } = podOf(stored);
  spec.initContainers = spec.initContainers.map((container) =>
    Object.fromEntries(Object.entries(container).reverse()),
  );
  assert.equal(reverted(stored), objectsIn(toYaml(experiment()))[0]);
});

test('a change whose argument has the wrong type is a damaged record', () => {
  const [stored] = hydrated([experiment()]);
  stored.metadata.annotations[RECORD] = '{"version":1,"changes":[["append","0/kind",7]]}';
  assert.equal(
    run([stored]).findings.map(({ code }) => code),
    ['unreadable-record'],
  );
});

// Filling these, and emptying them again, does not give the same text.
const EMPTY_METADATA = [
  'metadata: ~',
  'metadata:  {}',
  'metadata: {  }',
  'metadata: {annotations: }',
];
const configMapWith = (metadata) =>
  toYaml(
    configMap(
      't',
      { job: toYaml(job()).replace('  template:\n', `$&    ${metadata}\n`) },
      LABELLED,
    ),
  );

test('an embedded template gets its own formatting back', () => {
  for (const source of EMPTY_METADATA.map(configMapWith))
    assert.fixture(revert(run(source).output).output, source);
});

test('that formatting is given up once the template has been edited, and the edit stays', () => {
  const edit = (text) => text.replace('kind: Job\n', 'kind: Job # of the vision team\n');
  for (const source of EMPTY_METADATA.map(configMapWith)) {
    const [{ data }] = objectsIn(revert(edit(run(source).output)).output);
    assert.match(data.job, 'kind: Job # of the vision team\n');
    assert.equal(objectsIn(data.job), objectsIn(objectsIn(source)[0].data.job));
  }
});

test.run();
