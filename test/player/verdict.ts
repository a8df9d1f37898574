/** What a run came to, as the cluster tells it. */
import { inspect, isDeepStrictEqual } from 'node:util';
import { CHANGED } from './policies';
import { collectorOf, conditionOf, statusesOf, statusOf } from './run';
import { IS_AMBIENT } from './scenario';

function metricsOf(trial) {
  const { value } = trial.spec.parameterAssignments[0];
  const shown = ({ min, max }) => (min !== max ? `${min}..${max}` : min === value ? 'rate' : min);
  const metrics = trial.status?.observation?.metrics ?? [];
  return Object.fromEntries(
    metrics.filter(({ min }) => min !== 'unavailable').map((each) => [each.name, shown(each)]),
  );
}

function proxyIn({ spec }) {
  const holds = (containers = []) => containers.some(({ name }) => name === 'istio-proxy');
  return holds(spec.containers) ? 'classic' : holds(spec.initContainers) ? 'native' : 'none';
}

function collectorIn(pod) {
  const collector = collectorOf(pod);
  if (!collector) return 'none';
  if (pod.metadata.annotations?.[CHANGED]?.includes('collector')) return 'policy';
  if (!collector.command?.includes('katib_hydrate')) return 'webhook';
  return collector.restartPolicy === 'Always' ? 'native' : 'container';
}

async function verdictOf(run, expected) {
  const { trials, pod, primary } = run;
  const status = statusOf(pod, primary);
  const { exitCode, message } = status?.state.terminated ?? status?.lastState.terminated ?? {};
  const starts = run.events(/^started$/);
  const args = Buffer.from(starts.at(-1)?.detail ?? '', 'base64').toString();
  return {
    trial: [...new Set(trials.map(conditionOf))].join(', '),
    cause: trials.at(-1).status?.conditions?.at(-1).message,
    job: run.jobCondition,
    metrics: metricsOf(trials.at(-1)),
    observed: trials.filter((trial) => Object.keys(metricsOf(trial)).length > 0).length,
    trainings: starts.length,
    retrained: starts.length > 1,
    args: args.split('\0').slice(0, -1),
    told: run.events(/^(?!started$|paused$)/).map(({ event }) => event),
    exitCode,
    message,
    log: pod && expected.log && (await run.cluster.log(pod, primary)),
    collectorLog:
      pod && expected.collectorLog && (await run.cluster.log(pod, collectorOf(pod).name)),
    collectorUser: collectorOf(pod)?.securityContext?.runAsUser,
    proxy: pod && proxyIn(pod),
    collector: pod && collectorIn(pod),
    gracePeriod: pod?.spec.terminationGracePeriodSeconds,
  };
}

/** Throws unless the run ended as its scenario says. */
export async function judge(run) {
  const expected = { ...run.expected, ...(IS_AMBIENT && { proxy: 'none' }) };
  const actual = await verdictOf(run, expected);
  const matches = (key, wanted) =>
    wanted instanceof RegExp
      ? wanted.test(actual[key] ?? '')
      : isDeepStrictEqual(actual[key], wanted);
  const faults = Object.entries(expected)
    .filter(([key, wanted]) => !matches(key, wanted))
    .map(([key, wanted]) => `${key} is ${inspect(actual[key])}, and should be ${inspect(wanted)}`);
  if (faults.length > 0) throw new Error(faults.join('\n'));
}

/** For a failure: the warnings in the namespace, and the state and log of the newest containers. */
export async function describe({ cluster, name, trials, pods }) {
  const path = `/api/v1/namespaces/${name}/events?fieldSelector=type=Warning`;
  const lines = [
    ...trials
      .slice(-3)
      .map(({ status }) => `Trial: ${status?.conditions?.at(-1).message ?? 'running'}`),
    ...(await cluster.api('GET', path)).items.slice(-5).map(({ message }) => `Warning: ${message}`),
  ];
  for (const pod of pods.slice(-3))
    for (const { name, state, restartCount } of statusesOf(pod)) {
      const [[phase, { exitCode = '', reason = '', message = '' }]] = Object.entries<object>(state);
      const restarts = `${restartCount} restarts`;
      lines.push(
        `--- ${pod.metadata.name} ${name}, ${restarts}: ${phase} ${exitCode} ${reason} ${message}`,
      );
      if (name !== 'istio-init')
        lines.push(
          (await cluster.log(pod, name)).slice(name === 'istio-proxy' ? -300 : -1200).trimEnd(),
        );
    }
  return lines.filter(Boolean).join('\n');
}
