import { PRIMARY } from './manifests';
import { until } from './waiting';

const COLLECTOR = /^metrics-(logger-and-)?collector$/;

const statusesOf = (pod) => [
  ...(pod?.status.initContainerStatuses ?? []),
  ...(pod?.status.containerStatuses ?? []),
];

/** A trial's Job on the node, and what the listeners have heard from it. */
export class RunningTrial {
  constructor(
    private readonly node,
    private readonly job,
    readonly record,
  ) {}

  private get podsPath() {
    return `/api/v1/namespaces/${this.job.metadata.namespace}/pods`;
  }

  private get jobPath() {
    const { name, namespace } = this.job.metadata;
    return `/apis/batch/v1/namespaces/${namespace}/jobs/${name}`;
  }

  /** The newest pod. */
  async pod() {
    const query = `?labelSelector=job-name=${this.job.metadata.name}`;
    const { items } = await this.node.api('GET', this.podsPath + query);
    const created = (pod) => Date.parse(pod.metadata.creationTimestamp);
    return items.sort((a, b) => created(b) - created(a))[0];
  }

  /** A container's status. The name `collector` finds Katib's under either of its names. */
  async status(container) {
    return statusesOf(await this.pod()).find(({ name }) =>
      container === 'collector' ? COLLECTOR.test(name) : name === container,
    );
  }

  async log(container) {
    const [pod, status] = [await this.pod(), await this.status(container)];
    if (!status) return '';
    const path = `${this.podsPath}/${pod.metadata.name}/log?container=${status.name}`;
    const { ok, body } = await this.node.request('GET', path);
    return ok ? body : '';
  }

  logged(container, text) {
    return until(`${container} to log ${text}`, async () =>
      (await this.log(container)).includes(text),
    );
  }

  terminated(container) {
    return until(`${container} to end`, async () => {
      const status = await this.status(container);
      return status?.state.terminated;
    });
  }

  /** The `train` process of an attempt, counted from 1, once it runs. */
  training(attempt = 1) {
    return until(`attempt ${attempt} at training`, async () => {
      const ended = await this.jobCondition();
      const training = this.record.trainings[attempt - 1];
      if (ended && !training) throw new Error(`The Job is ${ended} before attempt ${attempt}.`);
      return training;
    });
  }

  async evict() {
    const { name, namespace } = (await this.pod()).metadata;
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
    await this.node.api('POST', `${this.podsPath}/${name}/eviction`, eviction);
    return name;
  }

  gone(podName) {
    const path = `${this.podsPath}/${podName}`;
    return until(`${podName} to go`, async () => !(await this.node.request('GET', path)).ok);
  }

  async jobCondition() {
    const { conditions = [] } = (await this.node.api('GET', this.jobPath)).status;
    return conditions.find(({ type }) => ['Complete', 'Failed'].includes(type))?.type;
  }

  /** Waits for the Job to end. By then all its containers have, so no report can follow. */
  async outcome() {
    const job = await until('the Job to end', () => this.jobCondition());
    const exitCode = (await this.status(PRIMARY))?.state.terminated?.exitCode;
    return { job, exitCode, reports: this.record.reports };
  }

  async describe() {
    const pod = await this.pod();
    const { spec } = pod ?? this.job.spec.template;
    const { command, args } = spec.containers.find(({ name }) => name === PRIMARY);
    const lines = [`--- ${this.job.metadata.name}: ${JSON.stringify({ command, args })}`];
    for (const { name, state, restartCount } of statusesOf(pod)) {
      lines.push(`--- ${name}, ${restartCount} restarts: ${JSON.stringify(state)}`);
      lines.push((await this.log(name)).slice(-1000).trimEnd());
    }
    return lines.filter(Boolean).join('\n');
  }

  async remove() {
    await this.node.request('DELETE', `${this.jobPath}?propagationPolicy=Background`);
  }
}
