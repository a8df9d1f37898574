/** Many trials that are stopped early, each with a long log, where a race between the stop and the report would show. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { isTrue } from '../player/cluster';
import { conditionOf, endOf, Run } from '../player/run';
import { EARLY_STOPPING, experiment, METRIC } from '../player/scenario';
import { until } from '../player/waiting';

export const STOPS = 'stops';
const TRIALS = Number(process.env.STOPS_TRIALS ?? 100);
const VARIANTS = (process.env.STOPS_VARIANTS ?? 'policy').split(',');
const WIDTH = 4;
/** How long after its job has ended a Trial may take to get its condition and its metrics. */
const SETTLING_MS = 60_000;
const OUTAGE_MS = 45_000;

/** 2.6 MB of lines that mention the metric. */
const LONG_LOG = `yes 'the accuracy of this step is not known yet, ${'and so on, '.repeat(8)}' | head -n 20000`;
const BAD_VALUES = 'echo accuracy=0.125; echo accuracy=0.25';

/** The first trial sets the median. Of the others, every second has children, and every fourth takes its time to stop. */
const training = `if [ "$attempt" = 1 ]; then echo ${METRIC}; pause; exit; fi
  [ $((attempt % 4)) = 0 ] && trap 'sleep 2; exit 1' TERM
  ${LONG_LOG}
  if [ $((attempt % 2)) = 1 ]; then ${BAD_VALUES}; exec sleep 3600; fi
  sleep 3600 & (sleep 3600 & wait) &
  ${BAD_VALUES}; wait`;

function isWhole(trial) {
  const [metric] = trial.status?.observation?.metrics ?? [];
  const isStopped = conditionOf(trial) === 'EarlyStopped' && !isTrue(trial, 'Succeeded');
  return isStopped && metric?.min === '0.125' && metric.max === '0.25';
}

/** A lost Trial may stay Running for ever, so the sweep is widened by one for each. */
async function sweep(run, onHalfWay) {
  const { cluster } = run;
  const jobEnds = new Map();
  let parallelTrialCount = 1;
  for (let settled = 0; settled < TRIALS;) {
    const before = settled;
    await run.attendUntil(`stopped trial ${before + 1}`, async () => {
      for (const job of cluster.watched('batch/v1', 'Job', run.name))
        if (endOf(job) !== 'Running' && !jobEnds.has(job.metadata.name))
          jobEnds.set(job.metadata.name, Date.now());
      const isOverdue = ({ metadata }) => Date.now() - jobEnds.get(metadata.name) > SETTLING_MS;
      const [first, ...others] = run.trials;
      const stuck = others.filter((trial) => isOverdue(trial) && conditionOf(trial) === 'Running');
      const wanted = isTrue(first, 'Succeeded') ? Math.min(WIDTH + stuck.length, TRIALS) : 1;
      // Katib refuses any edit once it has made all of the trials.
      if (wanted !== parallelTrialCount && others.length < TRIALS - WIDTH) {
        parallelTrialCount = wanted;
        await cluster.merge(run.experiment, { spec: { parallelTrialCount } });
      }
      settled = others.filter((trial) => isWhole(trial) || isOverdue(trial)).length;
      return settled > before;
    });
    if (before < TRIALS / 2 && settled >= TRIALS / 2) await onHalfWay();
  }
}

async function lostOf(player, variant) {
  const { cluster } = player;
  const parameters = [
    { name: 'rate', parameterType: 'double', feasibleSpace: { min: '0.1', max: '0.9' } },
  ];
  const spec = { ...EARLY_STOPPING, maxTrialCount: TRIALS + 1, parameters };
  const run = new Run(
    player,
    { experiment: experiment({ spec }), training, verdicts: {} },
    variant,
  );
  // Only the policy's collector outlasts an outage.
  const outage = async () => {
    const end = await cluster.stopDatabase();
    await sleep(OUTAGE_MS).finally(end);
  };
  try {
    await run.apply();
    await until('the first trial', () => run.trials.length > 0);
    await sweep(run, variant === 'policy' ? outage : () => undefined);
    const lost = run.trials.slice(1).filter((trial) => !isWhole(trial));
    console.log(`     ${variant}: ${lost.length} of ${run.trials.length - 1} lost`);
    for (const { metadata, status } of lost)
      console.log(`     ${metadata.name}: ${status.conditions.map(({ type }) => type).join(', ')}`);
    return lost.length;
  } finally {
    await run.remove();
  }
}

const CHECKS = {
  policy: (lost) => assert.is(lost, 0),
  hydrated: (lost) => assert.ok(lost <= TRIALS / 50),
  // The control. It shows that the trials were stopped at all, and its count is for comparison.
  unmeshed: (lost) => assert.ok(lost < TRIALS),
};

export const stops = (player) =>
  player.checkAll(
    STOPS,
    Object.fromEntries(
      VARIANTS.map((variant) => [
        `${TRIALS} trials end as EarlyStopped, with their metrics [${variant}]`,
        async () => CHECKS[variant](await lostOf(player, variant)),
      ]),
    ),
  );
