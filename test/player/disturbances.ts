/** What can happen to a trial while its training is paused. */
import { setTimeout as sleep } from 'node:timers/promises';
import { collectorOf, statusOf } from './run';
import { until } from './waiting';

/** Ends the processes of the container that it runs in, where the pod shares its process namespace. */
const KILL_CONTAINER = `own=$(readlink /proc/$$/ns/mnt)
for process in /proc/[0-9]*; do
  pid=\${process#/proc/}
  [ "$pid" = $$ ] || [ "$(readlink "$process/ns/mnt")" != "$own" ] || pids="$pids $pid"
done
kill -KILL $pids`;

export async function evict({ cluster, pod }) {
  const { name, namespace } = pod.metadata;
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace } };
  await cluster.api('POST', `${await cluster.pathOf(pod)}/eviction`, eviction);
}

/** Waits until the collector has found the database closed. */
export async function reportRefused(run, pod = run.pod) {
  const log = () => run.cluster.log(pod, collectorOf(pod).name);
  await until('a refused report', async () => /Failed to Report logs/.test(await log()), 1000);
}

/** The database manager is gone when training ends, and until `seconds` after the first report. A stand-in can answer with an `error` instead. */
export const databaseAway =
  (seconds, error = undefined) =>
  async (run) => {
    const { pod } = run;
    const end = await run.cluster.stopDatabase(run.name, error);
    try {
      await run.resume();
      await reportRefused(run, pod);
      await sleep(seconds * 1000);
    } finally {
      await end();
    }
  };

export const openDatabase = (run) => run.services.relay(run.name, true);

/** As the kernel does when memory runs out. The command is ended with its container, which is no failure, and its stream may stay open. */
export function killContainer(cluster, { metadata }, container) {
  const exec = ['exec', '-n', metadata.namespace, metadata.name, '-c', container];
  return cluster.kubectl([...exec, '--', 'sh', '-c', KILL_CONTAINER], '', 30_000).catch((error) => {
    if (!error.message.includes('exit code 137')) throw error;
  });
}

export async function killCollector(run) {
  const { name } = collectorOf(run.pod);
  await until('the collector to run', () => statusOf(run.pod, name)?.state.running);
  const said = await killContainer(run.cluster, run.pod, name).catch(String);
  await until(`the collector to die (${said})`, () => {
    const { state, lastState } = statusOf(run.pod, name);
    return state.terminated ?? lastState.terminated;
  });
}

/** Training ends, and the Job is given a deadline of `seconds` later. */
export const deadlineIn = (seconds) => async (run) => {
  const age = () => Date.now() - Date.parse(run.job.status.startTime);
  // A deadline is in whole seconds, so training ends on one.
  await sleep(1000 - (age() % 1000));
  const activeDeadlineSeconds = Math.round(age() / 1000) + seconds;
  await Promise.all([
    run.resume(),
    run.cluster.merge(run.job, { spec: { activeDeadlineSeconds } }),
  ]);
};
