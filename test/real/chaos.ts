/** Many trials of every kind, while pods are evicted, collectors are killed and the database restarts. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { ref } from '../player/cluster';
import { evict, killContainer } from '../player/disturbances';
import { operatorExperiment, pipelineRun, trainJob, workflow } from '../player/operator-jobs';
import { outputOf } from '../player/processes';
import { collectorOf, conditionOf, Run, statusOf } from '../player/run';
import { experiment, SUCCEEDS } from '../player/scenario';
import { describe } from '../player/verdict';

export const CHAOS = 'chaos';
const TRIAL_LABEL = 'katib.kubeflow.org/trial';
const TRIALS = Number(process.env.CHAOS_TRIALS ?? 300);
const VARIANT = process.env.CHAOS_VARIANT ?? 'policy';
const RESTART_COMMAND = process.env.KATIB_HYDRATE_RESTART_DATABASE;

/** A report of an unfinished training would have only the first value, and another trial's a wrong second. */
const FIRST = '0.01';
const training = `echo accuracy=${FIRST}; sleep 2; echo "accuracy=\${1#--rate=}"`;

const KINDS = {
  Job: (spec) => ({ experiment: experiment({ job: { backoffLimit: 6 }, spec }) }),
  TFJob: (spec) => ({
    experiment: operatorExperiment('TFJob', { Worker: 2 }, { spec }),
  }),
  TrainJob: (spec) => trainJob(1, { spec }),
  Workflow: (spec) => workflow({ spec }),
  PipelineRun: (spec) => pipelineRun({ spec }),
};

const sweepOf = (maxTrialCount) => ({
  maxTrialCount,
  parallelTrialCount: 3,
  parameters: [
    { name: 'rate', parameterType: 'double', feasibleSpace: { min: '0.1', max: '0.9' } },
  ],
});

function podInTraining(runs) {
  const pods = runs
    .flatMap((run) => run.pods)
    .filter((pod) => collectorOf(pod) && statusOf(pod, collectorOf(pod).name)?.state.running);
  return pods[Math.floor(Math.random() * pods.length)];
}

/** Each with the mean number of seconds between two of it, and whether it found something to do. `struck` gets the Trials, with what struck them. */
const disturbancesOf = (cluster, runs, struck) => {
  const toPod = (what, action) => async () => {
    const pod = podInTraining(runs);
    const trial = pod?.metadata.labels[TRIAL_LABEL];
    struck.set(trial, [...(struck.get(trial) ?? []), what]);
    // The pod may end first.
    return (
      pod &&
      action(pod).then(
        () => true,
        () => false,
      )
    );
  };
  return {
    evictions: [30, toPod('evicted', (pod) => evict({ cluster, pod }))],
    'killed collectors': [
      40,
      toPod('collector killed', (pod) => killContainer(cluster, pod, collectorOf(pod).name)),
    ],
    'database restarts': [
      120,
      async () => {
        if (RESTART_COMMAND) await outputOf(['sh', '-c', RESTART_COMMAND]);
        else await cluster.stopDatabase().then((end) => end());
        return true;
      },
    ],
  };
};

/** Gives how often each disturbance struck before `work` was done. */
async function disturbed(work, disturbances) {
  const over = new AbortController();
  const counts = {};
  const loops = Object.entries(disturbances).map(async ([name, [seconds, strike]]) => {
    const pause = (ms) => sleep(ms, true, over).catch(() => false);
    counts[name] = 0;
    // Trainings are short, so many a strike comes too late, and is tried again at once.
    for (let hit = true; await pause(hit ? 2000 * seconds * Math.random() : 500);)
      if ((hit = await strike())) counts[name]++;
  });
  await Promise.all([work.finally(() => over.abort()), ...loops]);
  return counts;
}

function isRight({ spec, status }) {
  const [{ min, max }] = status.observation.metrics;
  return min === FIRST && max === spec.parameterAssignments[0].value;
}

/** For each failed Trial: what struck it, what Katib says, and how its trainers ended, where their pods are left. */
function listFailures({ trials, pods, primary }, struck) {
  for (const { metadata, status } of trials.filter((trial) => conditionOf(trial) === 'Failed')) {
    const ends = pods
      .filter((pod) => pod.metadata.labels[TRIAL_LABEL] === metadata.name)
      .flatMap((pod) => statusOf(pod, primary)?.state.terminated ?? [])
      .map(({ exitCode, message = '' }) => `exit ${exitCode} ${message.slice(0, 200)}`.trim());
    const strikes = struck.get(metadata.name) ?? ['not struck'];
    const cause = [...strikes, status.conditions.at(-1).message, ...ends].join('; ');
    console.log(`     failed: ${metadata.name}: ${cause}`);
  }
}

export const chaos = (player) =>
  player.checkAll(CHAOS, {
    async [`every Trial ends, with its own value unless its pod was struck [${VARIANT}]`](cluster) {
      const kinds = [];
      for (const [kind, sourceOf] of Object.entries(KINDS)) {
        const { apiVersion } = sourceOf({}).experiment.spec.trialTemplate.trialSpec;
        if (await cluster.pathOf(ref(apiVersion, kind))) kinds.push(kind);
        else console.log(`not run: ${CHAOS}: the cluster has no ${kind}`);
      }
      const runs = kinds.map((kind) => {
        const scenario = {
          ...KINDS[kind](sweepOf(Math.ceil(TRIALS / kinds.length))),
          training,
          verdicts: { hydrated: SUCCEEDS },
        };
        return new Run(player, scenario, VARIANT);
      });
      const play = (run) =>
        run.play().catch(async (error) => `${error.message}\n${await describe(run)}`);
      try {
        const played = Promise.all(runs.map(play));
        const struck = new Map();
        const counts = await disturbed(played, disturbancesOf(cluster, runs, struck));
        console.log(`     ${JSON.stringify(counts)}`);
        const ends = runs.map(({ trials }) => {
          const having = (condition) => trials.filter((trial) => conditionOf(trial) === condition);
          const [succeeded, failed] = ['Succeeded', 'Failed'].map(having);
          return {
            all: trials.length,
            right: succeeded.filter(isRight).length,
            failed: failed.length,
          };
        });
        for (const [index, end] of ends.entries())
          console.log(`     ${kinds[index]}: ${JSON.stringify(end)}`);
        for (const run of runs) listFailures(run, struck);
        assert.equal((await played).filter(Boolean), []);
        for (const { all, right, failed } of ends)
          assert.ok(right + failed === all && right > failed);
        const lost = runs
          .flatMap(({ trials }) => trials)
          .filter((trial) => conditionOf(trial) === 'Failed' && !struck.has(trial.metadata.name));
        assert.equal(
          lost.map(({ status }) => status.conditions.at(-1).message),
          [],
        );
        assert.ok(Object.values(counts).every(Boolean), 'some disturbance never struck');
      } finally {
        await Promise.all(runs.map((run) => run.remove()));
      }
    },
  });
