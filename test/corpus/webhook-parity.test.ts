/** Our `container` pod against the one that the model of Katib's webhook makes, field by field. */
import * as assert from 'uvu/assert';
import { NUMBERS_ONLY_FILTER } from '../../fn/katib/collector';
import { run } from '../../fn/testing/builders';
import { filesIn } from '../../fn/testing/folders';
import { trialOf } from '../models/katib';
import { startedAs } from '../models/kubernetes';
import { mutatePod } from '../models/webhook';
import { corpusPath } from '../../fn/testing/paths';
import { readAll } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite("container mode against Katib's webhook");

const CONFIG = { istio: { mode: 'ignore' }, collector: { mode: 'container' } };

/** A trial's pods once they are admitted, with the labels that their operator adds. */
function admittedPods(experiment) {
  const trial = trialOf(experiment, { name: 'trial' });
  const { spec } = trial.spec.runSpec;
  const roles = Object.values(spec).find((field) => field?.Worker) ?? { Job: spec };
  return Object.entries(roles).map(([role, { template }]) => {
    const labels = {
      ...template.metadata?.labels,
      'training.kubeflow.org/replica-type': role.toLowerCase(),
      'mpi-job-role': role.toLowerCase(),
      ...(['Master', 'Launcher'].includes(role) && { 'training.kubeflow.org/job-role': 'master' }),
    };
    const isRefused = !template.spec.containers.some(
      ({ name }) => name === trial.spec.primaryContainerName,
    );
    return isRefused
      ? template
      : mutatePod({ ...template, metadata: { ...template.metadata, labels } }, trial, {
          experiment,
        });
  });
}

const valueOf = (flags, name) => flags[flags.indexOf(name) + 1];

// Each takes one intended difference out of our pod, having checked that it is just that.
const INTENDED_DIFFERENCES = {
  "a script that runs the collector image's own entrypoint, with the same flags, and a filter against nan":
    (ours, theirs) => {
      const [collector, stock] = [ours, theirs].map(({ spec }) => spec.containers.at(-1));
      assert.match(
        collector.command.slice(4).join(' '),
        /^\.\/file-metricscollector$|^python -c .*run_path\("main.py"/s,
      );
      const flags = stock.args.filter((word, index) => index % 2 === 0 && word !== '-o-type');
      // Only the file collector has a format. For JSON it ignores every filter.
      const usesDefaultFilter = flags.includes('-format') && !flags.includes('-f');
      assert.equal(startedAs(collector, ours).argv.slice(collector.command.length), [
        ...flags.map((flag) => `${flag}=${valueOf(stock.args, flag)}`),
        ...(usesDefaultFilter ? [`-f=${NUMBERS_ONLY_FILTER}`] : []),
      ]);
      delete collector.command;
      delete collector.env;
      Object.assign(collector, { args: stock.args, imagePullPolicy: stock.imagePullPolicy });
      collector.volumeMounts = collector.volumeMounts.filter(
        ({ mountPath }) => mountPath !== '/dev/shm',
      );
    },
  'a wrapper that takes the command as arguments, where Katib joins it into a script': (
    { spec },
    theirs,
  ) => {
    const [ours, stock] = [spec.containers[0], theirs.spec.containers[0]];
    const command = [...ours.command.slice(4), ...(ours.args ?? [])];
    assert.ok(stock.args[0].startsWith(`${command.join(' ')} `));
    const env = ours.env.filter(({ name }) => !name.startsWith('KATIB_HYDRATE_LABEL_'));
    Object.assign(ours, { command: stock.command, args: stock.args, env });
  },
};

const served = Object.entries(filesIn(corpusPath('katib-examples')))
  .map(([name, text]) => ({ name, text, result: run(text, CONFIG) }))
  .filter(({ result }) =>
    result.findings.some(({ message }) => message.endsWith('collector: container')),
  )
  // The model has no operator for these, and Katib's own labels pick no pod of that MPIJob.
  .filter(({ text }) => !/kind: (?:TrainJob|Workflow|PipelineRun|MPIJob)/.test(text));

test('it compares most of the examples', () => assert.is(served.length, 24));

for (const { name, text, result } of served) {
  test(name, () => {
    const [source] = readAll(text);
    const [stock, ours] = [admittedPods(source), admittedPods(readAll(result.output)[0])];
    assert.ok(stock.some(({ spec }) => spec.shareProcessNamespace));
    for (const [index, pod] of ours.entries()) {
      if (pod.spec.shareProcessNamespace)
        for (const takeOut of Object.values(INTENDED_DIFFERENCES)) takeOut(pod, stock[index]);
    }
    assert.equal(ours, stock);
  });
}

test.run();
