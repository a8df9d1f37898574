import * as assert from 'uvu/assert';
import { COMMAND, hydrated, run } from '../../testing/builders';
import { INITIALIZER, MPI_RUNTIME, runtime, runtimeJob, trainJob } from '../../testing/kinds';
import { planOf } from '../../testing/plans';
import { suite } from '../../testing/suite';

const test = suite('TrainJob');

const LAUNCHER = { primaryPodLabels: { 'jobset.sigs.k8s.io/replicatedjob-name': 'launcher' } };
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
const countsOf = (objects) => planOf(objects).pods.map(({ pod }) => pod.count);

test("a TrainingRuntime counts only in the Experiment's namespace, or if it names no namespace", () => {
  const own = trainJob({ runtimeRef: { kind: 'TrainingRuntime', name: 'ours' } });
  const optedOut = (name) =>
    runtime([runtimeJob('node', 'trainer', {}, OPTS_OUT)], undefined, name);
  const open = { ...optedOut('any'), metadata: { name: 'ours' } };
  assert.equal(jobsOf([own, optedOut('other'), runtime([TRAINER], undefined, 'team')]), ['node']);
  assert.equal(jobsOf([own, optedOut('other')]), ['node']);
  assert.equal(jobsOf([own, optedOut('team')]), []);
  assert.equal(jobsOf([own, open]), []);
  assert.equal(jobsOf([trainJob(), optedOut('team')]), ['node']);
});

test("the runtime's command and args are used where the TrainJob gives none", () => {
  const withCommand = runtime([trainerWith({ command: ['torchrun'], args: ['train.py'] })]);
  const endOf = (trainer, length) => {
    const { command, args } = specOf([trainJob({ trainer }), withCommand]).trainer;
    assert.equal(command.slice(0, 2), ['sh', '-c']);
    return [command.slice(-length), args];
  };
  assert.equal(endOf({ args: COMMAND.slice(2) }, 1), [['torchrun'], COMMAND.slice(2)]);
  assert.equal(endOf({ command: COMMAND }, 3), [COMMAND, ['train.py']]);
  assert.equal(endOf(undefined, 1), [['torchrun'], ['train.py']]);
});

test("an entrypoint is of the effective image, and never replaces the runtime's command", () => {
  const withArgs = (image) => trainJob({ trainer: { image, args: COMMAND.slice(2) } });
  const lastOf = (objects) => specOf(objects, ENTRYPOINTS).trainer.command.at(-1);
  assert.is(
    lastOf([withArgs(undefined), runtime([trainerWith({ image: 'mine:1' })])]),
    '/entry.sh',
  );
  assert.is(
    lastOf([withArgs('mine:1'), runtime([trainerWith({ command: ['torchrun'] })])]),
    'torchrun',
  );
});

test('under MPI the launcher trains, and the nodes serve it', () => {
  const objects = [trainJob({ trainer: { command: COMMAND, numNodes: 3 } }, LAUNCHER), MPI_RUNTIME];
  assert.equal(
    planOf(objects).pods.map(({ pod, wrapper }) => [
      pod.count,
      pod.isServer,
      wrapper !== undefined,
    ]),
    [
      [1, false, true],
      [2, true, false],
    ],
  );
  assert.equal(jobsOf(objects), ['launcher', 'node']);
});

test('a command that Trainer rewrites is left alone', () => {
  const flux = runtime([TRAINER], { flux: {} });
  const named = trainJob({ runtimeRef: { name: 'flux-runtime' } });
  const torchtune = trainJob({ trainer: { command: ['tune', 'run'], args: COMMAND.slice(2) } });
  assert.equal(specOf([trainJob(), flux]).trainer.command, COMMAND);
  assert.equal(specOf([named]).trainer.command, COMMAND);
  assert.equal(specOf([torchtune]).trainer.command, ['tune', 'run']);
});

test("the runtime's initializers opt out of Katib's webhook, and are no workers", () => {
  const objects = [trainJob(), runtime([INITIALIZER, TRAINER])];
  const patches = patchesOf(objects, { istio: { workerBypass: ['10.0.0.0/8'] } });
  assert.is(patches['dataset-initializer'].labels['katib.kubeflow.org/webhooks'], 'disabled');
  assert.is(patches.node.labels, undefined);
  assert.not.match(JSON.stringify(patches), '10.0.0.0');
});

test('the size comes from the TrainJob, else from the runtime', () => {
  const ofFour = runtime([TRAINER], { numNodes: 4 });
  assert.equal(countsOf([trainJob(), ofFour]), [4]);
  assert.equal(countsOf([trainJob({ trainer: { command: COMMAND, numNodes: 1 } }), ofFour]), [1]);
});

test("the runtime's restart policy, host network and sidecars count", () => {
  const podIn = (pod) => planOf([trainJob(), runtime([trainerWith({}, pod)])]).pods[0];
  assert.is(podIn({}).collector.handover.restartsInPlace, true);
  assert.is(podIn({ restartPolicy: 'Never' }).collector.handover.restartsInPlace, false);
  assert.is(podIn({ hostNetwork: true }).mesh.proxy, 'none');
  assert.equal(
    podIn({ initContainers: [{ name: 'logs', restartPolicy: 'Always' }] }).sidecars.names,
    ['logs'],
  );
});

test("without a runtime, Trainer's own are known by name, and a finding says what was assumed", () => {
  const named = (name) => [trainJob({ runtimeRef: { name } })];
  assert.equal(jobsOf(named('deepspeed-distributed')), ['launcher', 'node']);
  assert.equal(jobsOf(named('torchtune-llama3.2-1b')), [
    'node',
    'dataset-initializer',
    'model-initializer',
  ]);
  assert.match(
    run(named('other')).findings.find(({ code }) => code === 'runtime-assumed').message,
    'ClusterTrainingRuntime other, which is not in the input, has the job node,',
  );
});

test.run();
