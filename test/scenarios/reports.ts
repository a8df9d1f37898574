/** What can come between a training that went well and its metrics. */
import {
  databaseAway,
  deadlineIn,
  evict,
  killCollector,
  openDatabase,
  reportRefused,
} from '../player/disturbances';
import {
  CLASSIC,
  DIRECT,
  experiment,
  FAILS,
  forEach,
  METRIC,
  registryOnly,
  type Scenarios,
  SUCCEEDS,
} from '../player/scenario';

const SPOT = {
  podFailurePolicy: {
    rules: [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] }],
  },
};

const killAndResume = (run) => killCollector(run).then(() => run.resume());

const inMode = (mode): Scenarios => {
  const config = { collector: { mode } };
  const isNative = mode === 'native';
  return {
    [`the database manager is away for 75 s, collector ${mode}`]: {
      experiment: experiment({ job: { backoffLimit: 6 } }),
      config,
      disturb: databaseAway(75),
      onRequest: 'database',
      verdicts: {
        hydrated: SUCCEEDS,
        ...(isNative && { unmeshed: { trial: 'Succeeded', retrained: true } }),
      },
    },

    [`the database is away for longer than reportTimeoutSeconds, collector ${mode}`]: {
      experiment: experiment(),
      config: { collector: { mode, reportTimeoutSeconds: 5 } },
      database: 'closed',
      verdicts: {
        hydrated: {
          ...FAILS,
          trainings: 1,
          message: /^katib-hydrate: the metrics were not stored: (.*code = Unavailable|no answer)/,
          log: /katib-hydrate.*\n$/,
        },
      },
    },

    // Training that saves a checkpoint and leaves in good order has still not finished.
    [`preempted training exits 0, collector ${mode}`]: {
      experiment: experiment({ job: SPOT }),
      config,
      training: `trap 'tell SIGTERM; exit 0' TERM
        if [ "$attempt" = 1 ]; then echo accuracy=0.99; else echo ${METRIC}; fi
        pause`,
      disturb: evict,
      verdicts: {
        hydrated: { ...SUCCEEDS, trainings: 2, told: ['SIGTERM'] },
        ...(isNative && { unmeshed: { ...SUCCEEDS, trainings: 2 } }),
      },
    },

    [`a Sidecar hides Katib's namespace, collector ${mode}`]: {
      experiment: experiment(),
      companions: [registryOnly('./*', 'istio-system/*')],
      config,
      policyConfig: DIRECT,
      verdicts: { hydrated: SUCCEEDS },
    },

    [`the database manager is under strict mTLS, collector ${mode}`]: {
      experiment: experiment(),
      config,
      database: 'meshed',
      verdicts: { hydrated: SUCCEEDS },
    },
  };
};

export const scenarios: Scenarios = {
  ...forEach(['native', 'container'], inMode),

  'the database manager is under strict mTLS, and the proxy is classic': {
    experiment: experiment({ metadata: CLASSIC }),
    config: { istio: { mode: 'wrap' } },
    database: 'meshed',
    verdicts: { hydrated: SUCCEEDS },
  },

  'the collector is killed during training': {
    experiment: experiment(),
    mesh: false,
    disturb: killAndResume,
    verdicts: { hydrated: SUCCEEDS },
  },

  // Nothing restarts it, so the trainer must neither wait for it nor succeed.
  'the collector is killed during training, collector container': {
    experiment: experiment(),
    config: { collector: { mode: 'container' } },
    mesh: false,
    disturb: killAndResume,
    verdicts: {
      unmeshed: FAILS,
      hydrated: { ...FAILS, exitCode: 74, message: /the collector has died/ },
    },
  },

  'the collector is killed during its report': {
    experiment: experiment(),
    mesh: false,
    database: 'closed',
    async disturb(run) {
      await run.resume();
      await reportRefused(run);
      await killCollector(run);
      await openDatabase(run);
    },
    verdicts: { hydrated: SUCCEEDS },
  },

  'the database refuses at first': {
    experiment: experiment(),
    mesh: false,
    database: 'closed',
    async disturb(run) {
      await run.resume();
      await reportRefused(run);
      await openDatabase(run);
    },
    verdicts: { hydrated: SUCCEEDS },
  },

  'the database behind the manager is shutting down': {
    experiment: experiment(),
    mesh: false,
    disturb: databaseAway(3, 'pq: the database system is shutting down'),
    only: 'stand-ins',
    verdicts: { hydrated: SUCCEEDS },
  },

  'a webhook takes restartPolicy off the collector': {
    experiment: experiment(),
    afterHydration: ({ spec }) =>
      delete spec.trialTemplate.trialSpec.spec.template.spec.initContainers[0].restartPolicy,
    beyondPolicy: 'a mode',
    mesh: false,
    verdicts: { hydrated: { ...FAILS, trainings: 0, message: /collector\.mode: container/ } },
  },

  'the Job has a deadline soon after training': {
    experiment: experiment(),
    mesh: false,
    disturb: deadlineIn(5),
    onRequest: 'timing',
    only: 'real',
    verdicts: { unmeshed: SUCCEEDS, hydrated: SUCCEEDS },
  },
};
