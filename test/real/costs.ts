/** What a hydrated trial costs, beside a stock one. Both are outside the mesh, where stock ones end. */
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import * as assert from 'uvu/assert';
import { collectorOf, conditionOf, Run } from '../player/run';
import { experiment, METRIC, PARAMETER, SUCCEEDS } from '../player/scenario';

export const COSTS = 'costs';
const VARIANTS = ['unmeshed', 'hydrated'];
const TRIALS = 12;
const MIB = 1024;

/** Plays one Experiment of each variant side by side, and gives what `measure` makes of each. */
async function sideBySide({ cluster, services }, script, maxTrialCount, measure) {
  const container = { command: ['sh', '-c', `: ${PARAMETER}; (${script})`] };
  const scenario = {
    experiment: experiment({ container, spec: { maxTrialCount } }),
    mesh: false,
    verdicts: Object.fromEntries(VARIANTS.map((variant) => [variant, SUCCEEDS])),
  };
  const runs = VARIANTS.map((variant) => new Run(cluster, services, scenario, variant));
  try {
    await Promise.all(runs.map((run) => run.play()));
    for (const { trials } of runs)
      assert.equal([...new Set(trials.map(conditionOf))], ['Succeeded']);
    return runs.map(measure);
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

export const costs = (player) =>
  player.checkAll(COSTS, {
    async 'a trial takes at most 1.4 s longer than a stock one'() {
      const [stock, ours] = await sideBySide(
        player,
        `sleep 3; echo ${METRIC}`,
        TRIALS,
        meanSeconds,
      );
      console.log(
        `     mean of ${TRIALS}: stock ${stock.toFixed(1)} s, hydrated ${ours.toFixed(1)} s`,
      );
      assert.ok(ours - stock <= 1.4);
    },

    async "the collector's memory is that of a stock one"() {
      const peaks = new Map();
      const timer = setInterval(() => samplePeaks(peaks), 10);
      const script = `sleep 3; yes ${'step-'.repeat(16)} | head -c 20000000; echo; echo ${METRIC}`;
      const meanPeak = ({ pods }) =>
        mean(pods.filter(collectorOf).map(({ metadata }) => peaks.get(metadata.name))) / MIB;
      const [stock, ours] = await sideBySide(player, script, 3, meanPeak).finally(() =>
        clearInterval(timer),
      );
      assert.ok(
        stock > 0 && ours > 0,
        "the collectors' processes can be seen only by root on their node",
      );
      console.log(
        `     a log of 20 MB, mean of 3: stock ${stock.toFixed(0)} MiB, hydrated ${ours.toFixed(0)} MiB`,
      );
      assert.ok(ours <= stock * 1.1);
    },
  });
