import { setTimeout as sleep } from 'node:timers/promises';
import { render } from '../../fn/index';
import { objectsIn, toYaml } from '../../fn/testing/second-reader';
import { isTrue, ref } from './cluster';
import {
  EXPERIMENT,
  IS_AMBIENT,
  MESH_LABELS,
  NAMESPACE,
  POD_RANGE,
  SERVICES,
  STRICT_AMBIENT,
  TRAINING,
} from './scenario';
import { namespace, placedIn, script, scripts } from './services';
import { verdictsOf } from './variants';
import { until } from './waiting';

export const KATIB = 'kubeflow.org/v1beta1';
export const KATIB_LABEL = { 'katib.kubeflow.org/metrics-collector-injection': 'enabled' };
const ENDS = ['EarlyStopped', 'Succeeded', 'Failed', 'MetricsUnavailable'];
/** Of Argo's and KubeRay's jobs. */
const PHASES = { Succeeded: 'Succeeded', Complete: 'Succeeded', Failed: 'Failed', Error: 'Failed' };
/** Several times the polling interval of a collector and of the kubelet. */
const NEVER_MS = 10_000;

export const conditionOf = (trial) => ENDS.find((type) => isTrue(trial, type)) ?? 'Running';

/** Whether a job of any kind has Succeeded, has Failed or is Running. */
export function endOf(job) {
  const { jobDeploymentStatus, phase = jobDeploymentStatus, conditions = [] } = job?.status ?? {};
  if (phase) return PHASES[phase] ?? 'Running';
  if (['Complete', 'Completed', 'Succeeded'].some((type) => isTrue(job, type))) return 'Succeeded';
  const isDenied = conditions.some(
    ({ type, status }) => type === 'Succeeded' && status === 'False',
  );
  return isTrue(job, 'Failed') || (isDenied && job.kind === 'PipelineRun') ? 'Failed' : 'Running';
}

export const statusesOf = (pod) => [
  ...(pod?.status.initContainerStatuses ?? []),
  ...(pod?.status.containerStatuses ?? []),
];
export const statusOf = (pod, container) => statusesOf(pod).find(({ name }) => name === container);

export const collectorOf = (pod) =>
  [...(pod?.spec.initContainers ?? []), ...(pod?.spec.containers ?? [])].find(({ name }) =>
    name.endsWith('collector'),
  );

export function hydrate(objects, spec, context = '') {
  const apiVersion = 'katib-hydrate.dev/v1beta1';
  const config = toYaml({ apiVersion, kind: 'KatibHydrate', metadata: { name: 'hydrate' }, spec });
  const { ok, output, findings } = render(toYaml(...objects), { config, context });
  if (!ok) throw new Error(`Hydration failed: ${JSON.stringify(findings, null, 2)}`);
  return objectsIn(output);
}

let count = 0;

/** One scenario under one variant, in a namespace of its own, whose name the Experiment has too. */
export class Run {
  readonly name;
  private readonly handled = new Set();
  private firstPause;
  private failure;
  private disturbance;
  readonly cluster;
  readonly services;
  private readonly policies;

  constructor(
    { cluster, services, policies },
    readonly scenario,
    readonly variant,
  ) {
    this.cluster = cluster;
    this.services = services;
    this.policies = policies;
    this.name = `${services.name}-${++count}`;
  }

  private filled(value) {
    const text = JSON.stringify(value)
      .replaceAll(NAMESPACE, this.name)
      .replaceAll(EXPERIMENT, this.name)
      .replaceAll(SERVICES, this.services.name)
      .replaceAll(POD_RANGE, this.services.podRange);
    return JSON.parse(text);
  }

  get expected() {
    return verdictsOf(this.scenario)[this.variant];
  }

  /** The admission policy that it runs under, if any. */
  private policy() {
    if (!['policy', 'both'].includes(this.variant)) return undefined;
    const { config, policyConfig } = this.scenario;
    const { reportTimeoutSeconds } = config?.collector ?? {};
    const usual = reportTimeoutSeconds ? { collector: { reportTimeoutSeconds } } : {};
    return this.policies.withConfig(policyConfig ?? usual);
  }

  /** Katib's own collector takes no other address than Katib's, so that name is made to lead to the relay. */
  private async leadToRelay({ spec }) {
    const { cluster, services } = this;
    const relay = this.scenario.database === 'meshed' ? 'katib-db-manager' : this.name;
    const service = await cluster.get(ref('v1', 'Service', services.name, relay));
    spec.trialTemplate.trialSpec.spec.template.spec.hostAliases = [
      { ip: service.spec.clusterIP, hostnames: [`katib-db-manager.${cluster.katibNamespace}`] },
    ];
  }

  /** What is to be applied, in order. */
  private objects(policy) {
    const { scenario, variant, services } = this;
    const { companions = [], config = {}, database, training = TRAINING } = scenario;
    const isMeshed = scenario.mesh !== false && variant !== 'unmeshed';
    const labels = {
      ...(isMeshed ? MESH_LABELS : { 'istio-injection': 'disabled' }),
      ...KATIB_LABEL,
      ...policy?.labels,
    };
    const ofMesh = isMeshed && IS_AMBIENT ? STRICT_AMBIENT : [];
    const others = new Set([...ofMesh, ...companions]);
    const readsData = String(isMeshed && scenario.readsData !== false);
    const train = `${script('train').replace('<reads-data>', readsData)}${training}\n`;
    const source = this.filled([
      namespace(NAMESPACE, { ...labels, ...scenario.namespaceLabels }),
      ...[scripts({ train }), ...others, scenario.experiment].map(placedIn(NAMESPACE)),
    ]);
    const host = {
      // The function has to find that one in its input.
      meshed: null,
      closed: `${this.name}.${services.name}`,
      own: `katib-db-manager.${this.cluster.katibNamespace}`,
    }[database ?? 'own'];
    const dbManager = host && `${host}:6789`;
    const spec = this.filled({ ...config, collector: { dbManager, ...config.collector } });
    const context = database === 'meshed' ? services.objects : [];
    const isRendered = variant === 'hydrated' || variant === 'both';
    const written = scenario.storedBy?.(source) ?? source;
    const all = isRendered ? hydrate([...context, ...written], spec, policy?.text) : written;
    scenario.afterHydration?.(all.find(({ kind }) => kind === 'Experiment'));
    const isLast = ({ kind }) => Number(kind === 'Experiment');
    return [...all, ...this.filled((scenario.unseen ?? []).map(placedIn(NAMESPACE)))]
      .filter(({ metadata }) => (metadata.namespace ?? metadata.name) === this.name)
      .sort((a, b) => isLast(a) - isLast(b));
  }

  get trials() {
    return this.cluster.watched(KATIB, 'Trial', this.name);
  }

  get pods() {
    return this.cluster.watched('v1', 'Pod', this.name);
  }

  get primary() {
    return this.scenario.experiment.spec.trialTemplate.primaryContainerName;
  }

  /** The newest primary pod of the last trial. */
  get pod() {
    const { metadata, spec } = this.trials.at(-1) ?? {};
    const wanted = { ...spec?.primaryPodLabels, 'katib.kubeflow.org/trial': metadata?.name ?? '' };
    return this.pods.findLast((pod) =>
      Object.entries(wanted).every(([key, value]) => pod.metadata.labels?.[key] === value),
    );
  }

  get job() {
    const { apiVersion, kind, metadata } = this.trials.at(-1)?.spec.runSpec ?? {};
    const jobs = kind ? this.cluster.watched(apiVersion, kind, this.name) : [];
    return jobs.find((job) => job.metadata.name === metadata.name);
  }

  get jobCondition() {
    return endOf(this.job);
  }

  events(wanted) {
    return this.services.eventsOf(this.name).filter(({ event }) => wanted.test(event));
  }

  labelNamespace(labels) {
    return this.cluster.merge(namespace(this.name), { metadata: { labels } });
  }

  /** Ends the first pause. */
  resume() {
    return this.services.resume(this.firstPause);
  }

  /** A stock collector has to find the trainer alive, so training lasts until it has looked. */
  private async isInSight(host) {
    const pod = this.pods.findLast(
      ({ metadata, spec }) => (spec.hostname ?? metadata.name) === host,
    );
    if (!pod) return false;
    const collector = collectorOf(pod);
    const scans = /^$|^\.\/file-metricscollector/.test(collector?.command?.join(' ') ?? '');
    if (!collector || !scans) return true;
    const [own, trainer] = [collector.name, this.primary].map((name) => statusOf(pod, name));
    if (!trainer || trainer.state.waiting) return false;
    // The pod's status can still be that of the attempt before.
    const attempts = this.events(/^started$/).filter((start) => start.host === host).length;
    if (pod.spec.restartPolicy === 'OnFailure' && attempts > trainer.restartCount + 1) return false;
    if (!trainer.state.running || own.state.terminated?.exitCode === 0) return true;
    if (!own.state.running || own.restartCount < trainer.restartCount) return false;
    return (await this.cluster.log(pod, collector.name)).includes('Trial Name');
  }

  private async attend(pause) {
    this.firstPause ??= pause;
    await until('the collector to start', () => this.isInSight(pause.host), 500);
    if (pause !== this.firstPause || !this.scenario.disturb) return this.services.resume(pause);
    await (this.disturbance = this.scenario.disturb(this));
  }

  /** As `until`, while it attends to the trainers' pauses. */
  attendUntil(what, probe) {
    return until(what, () => {
      for (const pause of this.events(/^paused$/)) {
        if (!this.handled.has(pause.id))
          this.attend(pause).catch((error) => (this.failure = error));
        this.handled.add(pause.id);
      }
      if (this.failure) throw this.failure;
      return probe();
    });
  }

  get experiment() {
    return ref(KATIB, 'Experiment', this.name, this.name);
  }

  async apply() {
    const { cluster, scenario } = this;
    const policy = await this.policy();
    const objects = this.objects(policy);
    this.remove = cluster.eventually(async () => {
      // One by one, since some may be outside the namespace, and Katib's finalizers need it as it is.
      for (const object of objects.toReversed()) await cluster.remove(object);
    });
    if (scenario.database === 'closed') await this.services.relay(this.name, false);
    if (scenario.database && policy) await this.leadToRelay(objects.at(-1));
    await cluster.apply(...objects);
  }

  private async releaseTrainer({ minutes, image }) {
    const pod = await until('the pod', () => this.pod);
    await sleep(minutes * 60_000);
    const patch = JSON.stringify({ spec: { containers: [{ name: this.primary, image }] } });
    await this.cluster.kubectl(['patch', 'pod', pod.metadata.name, '-n', this.name, '-p', patch]);
  }

  /** Applies the Experiment, and returns when its trials have ended, or are seen not to. */
  async play() {
    const { scenario } = this;
    await this.apply();
    if (scenario.holdBack) await this.releaseTrainer(scenario.holdBack);
    const ended = () => this.trials.filter((trial) => conditionOf(trial) !== 'Running').length;
    if (this.expected.trial === 'Running') {
      const hasEnded = (status) => status?.state.terminated ?? status?.lastState.terminated;
      await this.attendUntil('the trainer to end', () =>
        hasEnded(statusOf(this.pod, this.primary)),
      );
      const deadline = Date.now() + NEVER_MS;
      await this.attendUntil('nothing', () => ended() > 0 || Date.now() > deadline);
      return;
    }
    for (let done = 1; done <= scenario.experiment.spec.maxTrialCount; done++)
      await this.attendUntil(`trial ${done} to end`, () => ended() >= done);
    await this.disturbance;
    // A Trial is marked as stopped before its job has ended, and gets its observation after that.
    await until('the job to end', () => this.jobCondition !== 'Running');
    const last = () => this.trials.at(-1);
    await until(
      'metrics',
      () => conditionOf(last()) !== 'EarlyStopped' || last().status.observation,
    );
  }

  remove = async () => undefined;
}
