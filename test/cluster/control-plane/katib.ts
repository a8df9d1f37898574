/** Katib's controller, pod webhook, database manager and median-stopping service. */
import {
  conditionAfterSuccess,
  EXPERIMENT_LABEL,
  observationOf,
  trialOf,
} from '../../models/katib';
import { mutatePod } from '../../models/webhook';
import { isTrue, ref } from '../../player/cluster';
import { conditionOf, endOf, KATIB } from '../../player/run';
import { ENTRYPOINTS } from '../images';
import { serviceOfThisProcess } from './objects';

export class Katib {
  private readonly rows = new Map();
  private readonly node;

  constructor(
    private readonly reconciler,
    private readonly earlyStoppingPort,
  ) {
    this.node = reconciler.node;
  }

  private trialNamed(name) {
    return this.node.watched(KATIB, 'Trial').find(({ metadata }) => metadata.name === name);
  }

  private rowsOf({ metadata }) {
    return this.rows.get(metadata.name) ?? [];
  }

  store({ trial, metrics }) {
    const namespace = this.trialNamed(trial)?.metadata.namespace;
    if (this.node.outages.has(namespace)) return this.node.outages.get(namespace);
    this.rows.set(trial, [...(this.rows.get(trial) ?? []), ...metrics]);
    return 'ok';
  }

  async stopEarly(name) {
    const trial = this.trialNamed(name);
    const observation = observationOf(this.rowsOf(trial));
    // Whichever comes first ends the Trial: this, or its job.
    this.reconciler.once(trial, 'end', () =>
      this.reconciler.setStatus(trial, 'EarlyStopped', { observation }),
    );
    return 'ok';
  }

  mutate(pod) {
    const { namespace, name, generateName = name } = pod.metadata;
    const trials = this.node.watched(KATIB, 'Trial', namespace);
    const trial = trials.find(({ metadata }) => generateName.startsWith(`${metadata.name}-`));
    const [experiment] = this.node.watched(KATIB, 'Experiment', namespace);
    const { waitAllProcesses } = experiment?.metadata.labels ?? {};
    return trial
      ? mutatePod(pod, trial, { experiment, waitAllProcesses, entrypoints: ENTRYPOINTS })
      : pod;
  }

  reconcile() {
    for (const experiment of this.node.watched(KATIB, 'Experiment')) this.startTrials(experiment);
    for (const trial of this.node.watched(KATIB, 'Trial')) this.follow(trial);
  }

  private medianRules({ spec: { earlyStopping, objective } }, trials) {
    const setting = (wanted) =>
      Number(earlyStopping.algorithmSettings.find(({ name }) => name === wanted).value);
    const succeeded = trials.filter((trial) => isTrue(trial, 'Succeeded'));
    if (!earlyStopping || succeeded.length < setting('min_trials_required')) return undefined;
    const [[name, value]] = this.rowsOf(succeeded[succeeded.length >> 1]);
    const comparison = objective.type === 'maximize' ? 'less' : 'greater';
    return [{ name, value, comparison, startStep: setting('start_step') }];
  }

  private startTrials(experiment) {
    const { reconciler, node } = this;
    const {
      metadata: { name, namespace },
      spec,
    } = experiment;
    if (spec.earlyStopping)
      reconciler.once(experiment, 'service', () => {
        const service = `${name}-${spec.algorithm.algorithmName}`;
        return reconciler.create(
          experiment,
          ...serviceOfThisProcess(namespace, service, this.earlyStoppingPort),
        );
      });
    const trials = node
      .watched(KATIB, 'Trial', namespace)
      .filter(({ metadata }) => metadata.labels[EXPERIMENT_LABEL] === name);
    const running = trials.filter((trial) => conditionOf(trial) === 'Running');
    if (trials.length >= (spec.maxTrialCount ?? 0) || running.length >= spec.parallelTrialCount)
      return;
    reconciler.once(experiment, `trial ${trials.length}`, async () => {
      const trial = trialOf(experiment, {
        name: `${name}-t${trials.length}`,
        configMaps: (await node.get(ref('v1', 'ConfigMap', namespace))).items,
        earlyStoppingRules: this.medianRules(experiment, trials),
      });
      await reconciler.create(experiment, trial);
    });
  }

  private follow(trial) {
    const { reconciler } = this;
    const { runSpec } = trial.spec;
    reconciler.once(trial, 'job', () => reconciler.create(trial, runSpec));
    const [job] = reconciler.ownedBy(trial, runSpec.apiVersion, runSpec.kind);
    if (endOf(job) === 'Failed')
      reconciler.once(trial, 'end', () => reconciler.setStatus(trial, 'Failed'));
    if (endOf(job) !== 'Succeeded') return;
    if (this.node.outages.has(trial.metadata.namespace)) return;
    const observation = observationOf(this.rowsOf(trial));
    const condition = conditionAfterSuccess(trial, observation);
    if (condition)
      reconciler.once(trial, 'end', () => reconciler.setStatus(trial, condition, { observation }));
  }
}
