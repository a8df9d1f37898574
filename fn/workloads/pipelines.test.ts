import * as assert from 'uvu/assert';
import { COMMAND, experiment, hydrated, operatorJob, podTemplate, run } from '../testing/builders';
import { pipelineRun, rayJob } from '../testing/kinds';
import { planOf } from '../testing/plans';
import { suite } from '../testing/suite';

const test = suite('kinds in which one pod of several reports');

const STEP = { image: 'trainer:1', command: COMMAND };
const PRIMARY_LABELS = { 'katib-hydrate.dev/primary': 'true' };
const TRAINS = { labels: { role: 'trains' } };
const workflow = (templates, primaryPodLabels = undefined) =>
  experiment({
    template: {
      primaryContainerName: 'main',
      primaryPodLabels,
      trialSpec: { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', spec: { templates } },
    },
  });
const task = (name, ...steps) => ({ name, taskSpec: { steps } });
const jobOf = (object, config = {}) => hydrated([object], config)[0].spec.trialTemplate.trialSpec;
const modeOf = (object) => planOf([object]).modes.collector;
const isWrapped = ({ command }) => command[3] === 'katib_hydrate';

test('only the step that the labels pick is wrapped, under either Istio mode', () => {
  const steps = [
    { name: 'prepare', script: { image: 'a:1', command: ['python'], source: 'print(1)' } },
    { name: 'fit', metadata: TRAINS, container: STEP },
  ];
  for (const mode of ['native', 'wrap']) {
    const [prepare, fit] = jobOf(workflow(steps, TRAINS.labels), { istio: { mode } }).spec
      .templates;
    assert.equal([prepare.script, fit.container].map(isWrapped), [false, true]);
    assert.not.match(fit.container.command[2], 'quitquitquit');
  }
});

test('a step that is defined elsewhere, or has no command, may be primary and so needs the webhook', () => {
  const calling = { name: 'all', steps: [[{ name: 'a', templateRef: { name: 'other' } }]] };
  assert.is(modeOf(workflow([calling, { name: 'fit', container: STEP }])), 'webhook');
  assert.is(modeOf(workflow([{ name: 'fit', container: { image: 'a:1' } }])), 'webhook');
  assert.is(modeOf(pipelineRun([{ name: 'fit', taskRef: { name: 'other' } }])), 'webhook');
});

test("a shell's script becomes an argument, unless that would change how it runs", () => {
  const stepAfter = (fields) =>
    jobOf(pipelineRun([task('a', { name: 'fit', image: 'a:1', ...fields })])).spec.pipelineSpec
      .tasks[0].taskSpec.steps[0];
  for (const [script, shell] of [
    ['prepare; fit $(date) $(params.lr)', ['/bin/sh', '-e', '-c']],
    ['#!/usr/bin/env bash\nfit\n', ['/usr/bin/env', 'bash', '-c']],
  ]) {
    const step = stepAfter({ script });
    assert.equal([step.command.slice(4), step.args, step.script], [shell, [script], undefined]);
    assert.match(step.command[2], ' "$@" >&3');
  }
  for (const fields of [
    { script: '#!/usr/bin/env python3\nfit()' },
    { script: 'fit --pid $$' },
    { script: 'fit $(nproc)', env: [{ name: 'nproc', value: '1' }] },
    { script: 'fit "$1"', args: ['a'] },
  ])
    assert.equal(stepAfter(fields), { name: 'fit', image: 'a:1', ...fields });
});

test("a step that Katib's webhook rewrites gets no wrapper, which would not survive that", () => {
  const job = jobOf(workflow([{ name: 'fit', container: STEP }]), {
    collector: { mode: 'webhook' },
  });
  assert.equal(job.spec.templates[0].container, STEP);
});

test("an operator's own references are no reason to doubt a command", () => {
  const doubts = (object) =>
    run([object]).findings.filter(({ code }) => code === 'ambiguous-command');
  const using = (reference) => ({ name: 'fit', ...STEP, args: [`--epochs=${reference}`] });
  assert.equal(doubts(workflow([{ container: using('{{ inputs.parameters.n }}') }])), []);
  assert.equal(doubts(pipelineRun([task('a', using('$(params["a b"])'))])), []);
});

test("a task without the primary container opts out of Katib's webhook, and no other task does", () => {
  const tasks = [task('a', { name: 'prepare', ...STEP }), task('b', { name: 'fit', ...STEP })];
  for (const metadata of [undefined, { annotations: { 'proxy.istio.io/config': '' } }]) {
    const job = jobOf(pipelineRun(tasks, metadata));
    const labelled = [...job.spec.pipelineSpec.tasks.map(({ taskSpec }) => taskSpec), job];
    assert.equal(
      labelled.map((part) => part.metadata?.labels?.['katib.kubeflow.org/webhooks']),
      ['disabled', undefined, undefined],
    );
    const meshed = metadata ? job : labelled[1];
    assert.is(meshed.metadata.annotations['traffic.sidecar.istio.io/excludeOutboundPorts'], '6789');
  }
});

test("an MPI launcher that Katib's default labels miss is made the primary pod", () => {
  const roles = { Launcher: 1, Worker: 2 };
  const trialSpec = operatorJob('MPIJob', 'mpiReplicaSpecs', roles, 'kubeflow.org/v2beta1');
  for (const mode of ['native', 'webhook']) {
    const [{ spec }] = hydrated([experiment({ template: { trialSpec } })], { collector: { mode } });
    const { Launcher, Worker } = spec.trialTemplate.trialSpec.spec.mpiReplicaSpecs;
    assert.equal(
      [
        spec.trialTemplate.primaryPodLabels,
        ...[Launcher, Worker].map((role) => role.template.metadata.labels),
      ],
      [PRIMARY_LABELS, PRIMARY_LABELS, undefined],
    );
  }
});

test("a RayJob's collector goes to its submitter alone", () => {
  const { trialTemplate, metricsCollectorSpec } = hydrated([
    rayJob({ submitterPodTemplate: podTemplate() }),
  ])[0].spec;
  const { submitterPodTemplate: submitter, rayClusterSpec } = trialTemplate.trialSpec.spec;
  const pods = [submitter, rayClusterSpec.headGroupSpec.template];
  assert.is(metricsCollectorSpec.collector.kind, 'Custom');
  assert.equal(trialTemplate.primaryPodLabels, PRIMARY_LABELS);
  assert.equal(
    pods.map(({ metadata, spec }) => [metadata.labels, isWrapped(spec.containers[0])]),
    [
      [trialTemplate.primaryPodLabels, true],
      [undefined, false],
    ],
  );
});

test.run();
