/** What a trial costs, hydrated or under the policy, beside a stock one. All are outside the mesh, where stock ones end. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { collectorOf, conditionOf, Run } from '../player/run';
import { experiment, METRIC, PARAMETER, SUCCEEDS } from '../player/scenario';

export const COSTS = 'costs';
const TRIALS = 12;
const DRY_RUNS = 300;
const MIB = 1024;

/** Plays a stock Experiment and one of `ours` side by side, and gives what `measure` makes of the two runs. */
async function sideBySide(player, ours, script, maxTrialCount, measure) {
  const variants = ['unmeshed', ours];
  const container = { command: ['sh', '-c', `: ${PARAMETER}; (${script})`] };
  const scenario = {
    experiment: experiment({ container, spec: { maxTrialCount } }),
    mesh: false,
    verdicts: Object.fromEntries(variants.map((variant) => [variant, SUCCEEDS])),
  };
  const runs = variants.map((variant) => new Run(player, scenario, variant));
  try {
    await Promise.all(runs.map((run) => run.play()));
    for (const { trials } of runs)
      assert.equal([...new Set(trials.map(conditionOf))], ['Succeeded']);
    return await measure(runs);
  } finally {
    await Promise.all(runs.map((run) => run.remove()));
  }
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function meanSeconds({ trials }) {
  const spans = trials.map(
    ({ status }) => Date.parse(status.completionTime) - Date.parse(status.startTime),
  );
  return mean(spans) / 1000;
}

/** The pod of a process in a file collector's container, and the most KiB that it has held. */
function collectorProcess(pid) {
  try {
    if (readlinkSync(`/proc/${pid}/cwd`) !== '/app') return undefined;
    const pod = /HOSTNAME=([^\0]*)/.exec(readFileSync(`/proc/${pid}/environ`, 'latin1'))[1];
    return {
      pod,
      peak: Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]),
    };
  } catch {
    return undefined; // It has ended, or is not ours to read.
  }
}

/** Notes, for each pod, the highest sum over its collector's processes. */
function samplePeaks(peaks) {
  const sums = new Map();
  for (const { pod, peak } of readdirSync('/proc').flatMap((pid) => collectorProcess(pid) ?? []))
    sums.set(pod, (sums.get(pod) ?? 0) + peak);
  for (const [pod, sum] of sums) peaks.set(pod, Math.max(sum, peaks.get(pod) ?? 0));
}

const median = (values) => values.toSorted((left, right) => left - right)[values.length >> 1];

/** For each run, the median milliseconds that the API server takes to admit a pod. The runs take turns. */
async function admissionTimes(runs, podOf) {
  const times = runs.map(() => []);
  for (let round = 0; round < DRY_RUNS; round++) {
    for (const [index, run] of runs.entries()) {
      const start = performance.now();
      await run.cluster.api('POST', `/api/v1/namespaces/${run.name}/pods?dryRun=All`, podOf(run));
      times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

const podOfNoTrial = ({ job }) => ({ metadata: { name: 'plain' }, spec: job.spec.template.spec });
const podOfTrial = ({ job, pod }) => ({
  metadata: { name: 'again', ownerReferences: pod.metadata.ownerReferences },
  spec: job.spec.template.spec,
});

async function trialTime(player, variant, allowedSeconds) {
  const script = `sleep 3; echo ${METRIC}`;
  const [stock, ours] = await sideBySide(player, variant, script, TRIALS, (runs) =>
    runs.map(meanSeconds),
  );
  console.log(
    `     mean of ${TRIALS}: stock ${stock.toFixed(1)} s, ${variant} ${ours.toFixed(1)} s`,
  );
  assert.ok(ours - stock <= allowedSeconds);
}

async function collectorMemory(player, variant) {
  const peaks = new Map();
  const timer = setInterval(() => samplePeaks(peaks), 10);
  const script = `sleep 3; yes ${'step-'.repeat(16)} | head -c 20000000; echo; echo ${METRIC}`;
  const meanPeak = ({ pods }) =>
    mean(pods.filter(collectorOf).map(({ metadata }) => peaks.get(metadata.name))) / MIB;
  const [stock, ours] = await sideBySide(player, variant, script, 3, (runs) =>
    runs.map(meanPeak),
  ).finally(() => clearInterval(timer));
  assert.ok(
    stock > 0 && ours > 0,
    "the collectors' processes can be seen only by root on their node",
  );
  console.log(
    `     a log of 20 MB, mean of 3: stock ${stock.toFixed(0)} MiB, ${variant} ${ours.toFixed(0)} MiB`,
  );
  assert.ok(ours <= stock * 1.1);
}

async function podCreationTime(player) {
  const measured = await sideBySide(
    player,
    'policy',
    `sleep 3; echo ${METRIC}`,
    1,
    async (runs) => ({
      'a pod of no trial': await admissionTimes(runs, podOfNoTrial),
      "a trial's pod": await admissionTimes(runs, podOfTrial),
    }),
  );
  for (const [what, [stock, ours]] of Object.entries(measured))
    console.log(
      `     ${what}, median of ${DRY_RUNS}: stock ${stock.toFixed(1)} ms, policy ${ours.toFixed(1)} ms`,
    );
  assert.ok(Object.values(measured).every(([stock, ours]) => ours - stock <= 3));
}

export async function costs(player) {
  await player.checkAll(COSTS, {
    'a hydrated trial takes at most 1.4 s longer than a stock one': () =>
      trialTime(player, 'hydrated', 1.4),
    "a hydrated collector's memory is that of a stock one": () =>
      collectorMemory(player, 'hydrated'),
  });
  if (!(await player.policies.version())) return;
  await player.checkAll(COSTS, {
    'under the policy, a trial takes no longer than a stock one': () =>
      trialTime(player, 'policy', 0),
    "under the policy, the collector's memory is that of a stock one": () =>
      collectorMemory(player, 'policy'),
    'under the policy, creating a pod takes at most 3 ms longer': () => podCreationTime(player),
  });
}
