import * as assert from 'uvu/assert';
import { COMMAND, hydrated, namespace, run } from '../../testing/builders';
import { INITIALIZER, MPI_RUNTIME, runtime, runtimeJob, trainJob } from '../../testing/kinds';
import { planOf } from '../../testing/plans';
import { suite } from '../../testing/suite';

const test = suite('TrainJob');

const [FIRST, SECOND] = [{ edition: 1 }, { edition: 2 }];
const LAUNCHER = { primaryPodLabels: { 'jobset.sigs.k8s.io/replicatedjob-name': 'launcher' } };
const INJECTED = namespace('team', { 'istio-injection': 'enabled' });
const OPTS_OUT = { labels: { 'sidecar.istio.io/inject': 'false' } };
const ENTRYPOINTS = { entrypoints: { mine: { entrypoint: ['/entry.sh'] } } };
const TRAINER = runtimeJob('node', 'trainer');
const trainerWith = (container, pod = {}) =>
  runtimeJob('node', 'trainer', { containers: [{ name: 'node', ...container }], ...pod });

const specOf = (objects, config) =>
  hydrated(objects, config).find(({ kind }) => kind === 'Experiment').spec.trialTemplate.trialSpec
    .spec;
/** The pod metadata that is patched in, by job. */
const patchesOf = (objects, config) =>
  Object.fromEntries(
    (specOf(objects, config).runtimePatches ?? []).map((patch) => {
      const [{ name, template }] = patch.trainingRuntimeSpec.template.spec.replicatedJobs;
      return [name, template.spec.template.metadata];
    }),
  );
const jobsOf = (objects, config) => Object.keys(patchesOf(objects, config));
const countsOf = (objects) => planOf(objects, SECOND).pods.map(({ pod }) => pod.count);

test("a TrainingRuntime counts only in the Experiment's namespace, or one that is left open", () => {
  const own = trainJob({ runtimeRef: { kind: 'TrainingRuntime', name: 'ours' } });
  const optedOut = (name) =>
    runtime([runtimeJob('node', 'trainer', {}, OPTS_OUT)], undefined, name);
  const open = { ...optedOut('any'), metadata: { name: 'ours' } };
  assert.equal(jobsOf([own, optedOut('other'), runtime([TRAINER], undefined, 'team')], SECOND), [
    'node',
  ]);
  assert.equal(jobsOf([own, optedOut('other')], SECOND), ['node']);
  assert.equal(jobsOf([own, optedOut('team')], SECOND), []);
  assert.equal(jobsOf([own, open], SECOND), []);
  assert.equal(jobsOf([trainJob(), optedOut('team')], SECOND), ['node']);
  assert.equal(jobsOf([own, optedOut('other')], FIRST), []);
});

test("the runtime's command and args hold where the TrainJob gives none", () => {
  const ours = runtime([trainerWith({ command: ['torchrun'], args: ['train.py'] })]);
  const endOf = (trainer, length) => {
    const { command, args } = specOf([trainJob({ trainer }), ours], SECOND).trainer;
    assert.equal(command.slice(0, 2), ['sh', '-c']);
    return [command.slice(-length), args];
  };
  assert.equal(endOf({ args: COMMAND.slice(2) }, 1), [['torchrun'], COMMAND.slice(2)]);
  assert.equal(endOf({ command: COMMAND }, 3), [COMMAND, ['train.py']]);
  assert.equal(endOf(undefined, 1), [['torchrun'], ['train.py']]);
});

test("an entrypoint is of the effective image, and never replaces the runtime's command", () => {
  const withArgs = (image) => trainJob({ trainer: { image, args: COMMAND.slice(2) } });
  const lastOf = (objects, edition) =>
    specOf(objects, { ...ENTRYPOINTS, ...edition }).trainer.command.at(-1);
  assert.is(
    lastOf([withArgs(undefined), runtime([trainerWith({ image: 'mine:1' })])], SECOND),
    '/entry.sh',
  );
  for (const edition of [FIRST, SECOND])
    assert.is(
      lastOf([withArgs('mine:1'), runtime([trainerWith({ command: ['torchrun'] })])], edition),
      'torchrun',
    );
});

test('edition 1 leaves alone a command that only the runtime has', () => {
  const objects = [
    trainJob({ trainer: { args: COMMAND } }),
    runtime([trainerWith({ command: ['nice'] })]),
  ];
  assert.is(specOf(objects, FIRST).trainer.command, undefined);
});

test('under MPI the launcher trains, and the nodes serve it', () => {
  const objects = [trainJob({ trainer: { command: COMMAND, numNodes: 3 } }, LAUNCHER), MPI_RUNTIME];
  assert.equal(
    planOf(objects, SECOND).pods.map(({ pod, wrapper }) => [
      pod.count,
      pod.isServer,
      wrapper !== undefined,
    ]),
    [
      [1, false, true],
      [2, true, false],
    ],
  );
  assert.equal(jobsOf(objects, SECOND), ['launcher', 'node']);
  assert.equal(jobsOf(objects, FIRST), ['node']);
  // There release 1 left the launcher to hang beside its proxy.
  assert.equal(jobsOf([...objects, INJECTED], FIRST), ['launcher', 'node']);
});

test('a command that Trainer rewrites is left alone', () => {
  const flux = runtime([TRAINER], { flux: {} });
  const named = trainJob({ runtimeRef: { name: 'flux-runtime' } });
  const torchtune = trainJob({ trainer: { command: ['tune', 'run'], args: COMMAND.slice(2) } });
  for (const edition of [FIRST, SECOND]) {
    assert.equal(specOf([trainJob(), flux], edition).trainer.command, COMMAND);
    assert.equal(specOf([named], edition).trainer.command, COMMAND);
    assert.equal(specOf([torchtune], edition).trainer.command, ['tune', 'run']);
  }
});

test("the runtime's initializers opt out of Katib's webhook, and are no workers", () => {
  const objects = [trainJob(), runtime([INITIALIZER, TRAINER])];
  for (const edition of [FIRST, SECOND]) {
    const patches = patchesOf(objects, { ...edition, istio: { workerBypass: ['10.0.0.0/8'] } });
    assert.is(patches['dataset-initializer'].labels['katib.kubeflow.org/webhooks'], 'disabled');
    assert.is(patches.node.labels, undefined);
    assert.not.match(JSON.stringify(patches), '10.0.0.0');
  }
});

test('the size comes from the TrainJob, else from the runtime', () => {
  const ofFour = runtime([TRAINER], { numNodes: 4 });
  assert.equal(countsOf([trainJob(), ofFour]), [4]);
  assert.equal(countsOf([trainJob({ trainer: { command: COMMAND, numNodes: 1 } }), ofFour]), [1]);
});

test("the runtime's restart policy, host network and sidecars count", () => {
  const podIn = (pod) => planOf([trainJob(), runtime([trainerWith({}, pod)])], SECOND).pods[0];
  assert.is(podIn({}).wrapper.proxy.quit.onFailure, false);
  assert.is(podIn({ restartPolicy: 'Never' }).wrapper.proxy.quit.onFailure, true);
  assert.is(podIn({ hostNetwork: true }).mesh.proxy, 'none');
  assert.equal(
    podIn({ initContainers: [{ name: 'logs', restartPolicy: 'Always' }] }).sidecars.names,
    ['logs'],
  );
});

test("without a runtime, Trainer's own are known by name, and a finding says what was assumed", () => {
  const named = (name) => [trainJob({ runtimeRef: { name } })];
  assert.equal(jobsOf(named('deepspeed-distributed'), SECOND), ['launcher', 'node']);
  assert.equal(jobsOf(named('torchtune-llama3.2-1b'), SECOND), [
    'node',
    'dataset-initializer',
    'model-initializer',
  ]);
  assert.equal(jobsOf([...named('deepspeed-distributed'), INJECTED], FIRST), ['node']);
  assert.equal(jobsOf(named('torchtune-llama3.2-1b'), FIRST), ['node']);
  assert.match(
    run(named('other')).findings.find(({ code }) => code === 'runtime-assumed').message,
    'ClusterTrainingRuntime other, which is not in the input, has the job node,',
  );
});

test.run();
