/** A cluster under a GitOps tool that prunes, as far as Experiments go. */
import { toYaml } from '../../../fn/testing/second-reader';
import { ExperimentStore } from '../../models/updates';

export class Cluster {
  /** A store for each name, so that one can be deleted. */
  private readonly live = new Map();

  get names() {
    return [...this.live.keys()];
  }

  experiment(name) {
    return this.live.get(name).list().items[0];
  }

  /** As `kubectl get experiments -o yaml`. */
  listing() {
    const items = this.names.map((name) => this.experiment(name));
    return toYaml({ apiVersion: 'v1', kind: 'List', items });
  }

  refused(experiments) {
    const isRefused = (one) => this.live.get(one.metadata.name)?.apply(one, { dryRun: true });
    return experiments.filter(isRefused).map(({ metadata }) => metadata.name);
  }

  prunedWhileRunning(experiments) {
    const isRunning = (name) => this.experiment(name).status.conditions[0].type === 'Running';
    return this.leftOutOf(experiments).filter(isRunning);
  }

  /** What Katib refuses stays as it was. */
  sync(experiments) {
    for (const name of this.leftOutOf(experiments)) this.remove(name);
    for (const experiment of experiments) {
      const { name } = experiment.metadata;
      const isNew = !this.live.has(name);
      if (isNew) this.live.set(name, new ExperimentStore());
      this.live.get(name).apply({ ...experiment, metadata: { ...experiment.metadata, uid: name } });
      if (isNew) this.live.get(name).advance(name, 'Running');
    }
  }

  finish(name) {
    this.live.get(name)?.advance(name, 'Succeeded');
  }

  remove(name) {
    this.live.delete(name);
  }

  private leftOutOf(experiments) {
    return this.names.filter((name) => !experiments.some((one) => one.metadata.name === name));
  }
}
