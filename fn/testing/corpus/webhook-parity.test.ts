/** Our `container` pod against the one that the model of Katib's webhook makes, field by field. */
import * as assert from 'uvu/assert';
import { run } from '../builders';
import { filesIn } from '../folders';
import { trialOf } from '../models/katib';
import { mutatePod } from '../models/webhook';
import { corpusPath } from '../paths';
import { readAll } from '../second-reader';
import { suite } from '../suite';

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

const withoutOurs = (items) => items.filter(({ name }) => name !== 'katib-hydrate');

// Each takes one intended difference out of our pod, having checked that it is just that.
const INTENDED_DIFFERENCES = {
  'a volume for the handshake that ends the race': ({ spec }) => {
    spec.volumes = withoutOurs(spec.volumes);
    for (const container of spec.containers)
      container.volumeMounts = withoutOurs(container.volumeMounts);
  },
  "a wrapper that ends by running the collector image's own entrypoint": ({ spec }) => {
    const collector = spec.containers.at(-1);
    assert.match(
      collector.command.slice(4).join(' '),
      /^\.\/file-metricscollector$|^python -c .*run_path\("main.py"/s,
    );
    delete collector.command;
  },
  'a wrapper that takes the command as arguments, where Katib joins it into a script': (
    { spec },
    theirs,
  ) => {
    const [ours, stock] = [spec.containers[0], theirs.spec.containers[0]];
    const [, , script, , ...command] = ours.command;
    assert.ok(stock.args[0].startsWith(`${[...command, ...(ours.args ?? [])].join(' ')} `));
    assert.match(script, /echo completed > .*$/.exec(stock.args[0])[0]);
    Object.assign(ours, { command: stock.command, args: stock.args });
  },
};

const served = Object.entries(filesIn(corpusPath('katib-examples')))
  .map(([name, text]) => ({ name, text, result: run(text, CONFIG) }))
  .filter(({ result }) =>
    result.findings.some(({ message }) => message.includes('collector: container')),
  );

test('it serves all examples but the seven that need the webhook', () =>
  assert.is(served.length, 26));

for (const { name, text, result } of served) {
  test(name, () => {
    const [source] = readAll(text);
    const [stock, ours] = [admittedPods(source), admittedPods(readAll(result.output)[0])];
    assert.ok(stock.some(({ spec }) => spec.shareProcessNamespace));
    for (const [index, pod] of ours.entries()) {
      // A Custom collector has no wrapper, and a pod that is not primary no collector.
      const hasStockCollector =
        pod.spec.shareProcessNamespace &&
        source.spec.metricsCollectorSpec?.collector?.kind !== 'Custom';
      if (hasStockCollector)
        for (const takeOut of Object.values(INTENDED_DIFFERENCES)) takeOut(pod, stock[index]);
    }
    assert.equal(ours, stock);
  });
}

test.run();
