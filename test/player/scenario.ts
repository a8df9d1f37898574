/** What a scenario is, and the parts that they are written with. */

/** How a run ends. Only the fields that are given are compared, and a RegExp has to match. */
export interface Verdict {
  /**
   * The Trial's condition: Succeeded, Failed, MetricsUnavailable or EarlyStopped. Running means that
   * it stays so after its trainer has ended. Several trials give their distinct ones: `A, B`.
   */
  trial: string | RegExp;
  /** The message of its last condition. */
  cause?: RegExp;
  /** The last trial's job: Succeeded, Failed or Running. */
  job?: string | RegExp;
  /** Its observation: each metric's value, or `MIN..MAX`. One that equals the parameter is `rate`. */
  metrics?: Record<string, string>;
  /** How many trials have an observation. */
  observed?: number;
  /** How often `train` got past reading its data, in all pods. */
  trainings?: number;
  /** Whether that was more than once, where the number depends on the pace. */
  retrained?: boolean;
  /** The arguments of the last of them. */
  args?: string[];
  /** What they said with `tell WORD`. */
  told?: string[];
  /** These are of the newest primary pod, and of its primary container. */
  exitCode?: number;
  message?: RegExp;
  log?: RegExp;
  proxy?: 'native' | 'classic' | 'none';
  collector?: 'native' | 'container' | 'webhook' | 'policy' | 'none';
  collectorLog?: RegExp;
  collectorUser?: number;
  gracePeriod?: number;
}

export interface Scenario {
  /** The source. It is given a name and a namespace of its own. */
  experiment: object;
  /** Hydrated and applied with it. One that names another namespace is only hydrated with it. */
  companions?: object[];
  /** Applied with it, and not shown to the tool. */
  unseen?: object[];
  /** The `spec` of the KatibHydrate config. */
  config?: object;
  /** That of the policy. By default it has only the `reportTimeoutSeconds` of `config`. */
  policyConfig?: object;
  /** What it is about that the policy alone cannot give, where `config` does not show that. */
  beyondPolicy?: 'a mode' | 'arguments' | 'sidecars' | 'istio.workerBypass';
  /** Gives the objects as an earlier release hydrated them. */
  storedBy?: (objects: object[]) => object[];
  /** Changes the hydrated Experiment, as something between the tool and the pod would. */
  afterHydration?: (experiment: object) => void;
  /** Shell for `train` to run once it has read its data. It has `$attempt`, `pause` and `tell`. */
  training?: string;
  /** False keeps the namespace out of the mesh. */
  mesh?: boolean;
  namespaceLabels?: Record<string, string>;
  /** Whether `train` first reads from a service under strict mTLS. By default, if it is in the mesh. */
  readsData?: boolean;
  /** Reports go to a relay of the run's own: one under strict mTLS, or one `closed` until it is opened. */
  database?: 'meshed' | 'closed';
  /** The trainer's image is missing, and its pod gets this one after so many minutes. */
  holdBack?: { minutes: number; image: string };
  /** Called at the first `pause`, which then lasts until `run.resume()`. Others end by themselves. */
  disturb?: (run) => Promise<unknown>;
  /** On a real cluster it runs only if ON_REQUEST names this, and then apart from all other groups. */
  onRequest?: 'database' | 'load' | 'timing' | 'pytorch' | 'ray' | 'entrypoint' | 'slow-start';
  only?: 'real' | 'stand-ins';
  /**
   * One run for each. `stock` is not hydrated, and `unmeshed` is `stock` outside the mesh. `policy` is
   * `stock` under the admission policy, and `both` is rendered with that policy as context. One of the
   * last two follows from `hydrated` unless it is given.
   */
  verdicts: Partial<Record<'hydrated' | 'stock' | 'unmeshed' | 'policy' | 'both', Verdict>>;
}

export type Scenarios = Record<string, Scenario>;

/** The player replaces these wherever they stand. */
export const NAMESPACE = '<namespace>';
export const EXPERIMENT = '<experiment>';
/** The namespace of the services that `train` talks to. */
export const SERVICES = '<services>';
export const POD_RANGE = '<pod-range>';

export const IMAGE = process.env.KATIB_HYDRATE_TRAINER_IMAGE ?? 'docker.io/library/busybox:1.37';
/** Its ENTRYPOINT prints METRIC. Real Katib reads that from the image's registry. */
export const ENTRYPOINT_IMAGE =
  process.env.KATIB_HYDRATE_ENTRYPOINT_IMAGE ?? 'localhost/entrypoint:1';
const { KATIB_HYDRATE_MESH_LABEL: meshLabel = 'istio-injection=enabled' } = process.env;
/** What brings a namespace into the mesh. */
export const MESH_LABELS = Object.fromEntries([meshLabel.split('=')]);
export const IS_AMBIENT = meshLabel.endsWith('=ambient');
export const TRAIN = '/scripts/train';
export const PARAMETER = '${trialParameters.rate}';
export const RATE = `--rate=${PARAMETER}`;
/** A value that TensorFlow's 32 bits keep as it is. */
export const METRIC = 'accuracy=0.75';
export const TRAINING = `echo ${METRIC}; pause`;

export const SUCCEEDS = {
  trial: 'Succeeded',
  job: 'Succeeded',
  metrics: { accuracy: '0.75' },
  trainings: 1,
};
export const LOST = { trial: 'MetricsUnavailable', job: 'Succeeded', metrics: {}, trainings: 1 };
export const FAILS = { trial: 'Failed', job: 'Failed', metrics: {} };
export const NEVER_ENDS = { trial: 'Running', job: 'Running' };

/** Pod metadata that gets a classic proxy from an Istio whose default is a native one. */
export const CLASSIC = { annotations: { 'sidecar.istio.io/nativeSidecar': 'false' } };

// On the container and not the pod, so that the collector has to be given its own.
export const LOCKED_DOWN = {
  pod: { securityContext: { seccompProfile: { type: 'RuntimeDefault' } } },
  container: {
    securityContext: {
      runAsNonRoot: true,
      runAsUser: 1000,
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
    },
  },
};

export const endsWith = (type) => ({
  successCondition: `status.conditions.#(type=="${type}")#|#(status=="True")#`,
  failureCondition: 'status.conditions.#(type=="Failed")#|#(status=="True")#',
});

/** What Katib fills in for the training operator's older kinds. */
export const OF_MASTER = {
  ...endsWith('Succeeded'),
  primaryPodLabels: { 'training.kubeflow.org/job-role': 'master' },
};

/** The report passes the proxy by, as it must behind a Sidecar that hides Katib. */
export const DIRECT = { collector: { route: 'direct' } };

/** One group of scenarios from those that `scenariosOf` gives for each item. */
export const forEach = (items, scenariosOf: (item) => Scenarios): Scenarios =>
  Object.assign({}, ...items.map(scenariosOf));

export const scriptsMount = { name: 'scripts', mountPath: '/scripts' };
export const scriptsVolume = {
  name: 'scripts',
  configMap: { name: 'scripts', defaultMode: 0o755 },
};

/** A container that runs until it is told to stop. */
export const idler = (name) => ({
  name,
  image: IMAGE,
  command: ['sh', '-c', 'trap exit TERM; sleep 3600 & wait'],
});

/** A pod template that runs `train`. `container` and `pod` are laid over the container and the spec. */
export function podTemplate({ container = {}, pod = {}, metadata = undefined, others = [] } = {}) {
  const trainer = {
    name: 'trainer',
    image: IMAGE,
    command: [TRAIN, RATE],
    volumeMounts: [scriptsMount],
    ...container,
  };
  const spec = { restartPolicy: 'Never', containers: [trainer, ...others] };
  return { metadata, spec: { ...spec, volumes: [scriptsVolume], ...pod } };
}

/** Takes what `podTemplate` takes, and `job`, which is laid over its spec. */
export const job = (parts = Object.create(null)) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { backoffLimit: 0, template: podTemplate(parts), ...parts.job },
});

/**
 * An Experiment of one trial, whose one parameter takes only `value`. It takes what `job` takes, or a
 * `trialSpec`; `template` and `spec` are laid over its trial template and its spec.
 */
export function experiment(parts = Object.create(null)) {
  const { value = '0.1', trialSpec = job(parts), labels } = parts;
  // Katib refuses a parameter that the template does not use.
  const isUsed = JSON.stringify(trialSpec).includes(PARAMETER);
  const metadata = isUsed ? undefined : { annotations: { rate: PARAMETER } };
  return {
    apiVersion: 'kubeflow.org/v1beta1',
    kind: 'Experiment',
    metadata: { name: EXPERIMENT, namespace: NAMESPACE, labels },
    spec: {
      objective: { type: 'maximize', objectiveMetricName: 'accuracy' },
      algorithm: { algorithmName: 'random' },
      maxTrialCount: 1,
      parallelTrialCount: 1,
      parameters: [
        { name: 'rate', parameterType: 'categorical', feasibleSpace: { list: [value] } },
      ],
      trialTemplate: {
        retain: true,
        primaryContainerName: 'trainer',
        trialParameters: [{ name: 'rate', reference: 'rate' }],
        trialSpec: { metadata, ...trialSpec },
        ...parts.template,
      },
      ...parts.spec,
    },
  };
}

/** An Experiment's `spec` entry for a collector that reads a path. */
export const collecting = (kind, fileSystemPath, source = {}) => ({
  metricsCollectorSpec: { collector: { kind }, source: { fileSystemPath, ...source } },
});

/** An Experiment's `spec` entry under which the webhook adds the collector, and the second trial has rules. */
export const EARLY_STOPPING = {
  earlyStopping: {
    algorithmName: 'medianstop',
    algorithmSettings: [
      { name: 'min_trials_required', value: '1' },
      { name: 'start_step', value: '2' },
    ],
  },
};

export const STRICT_MTLS = {
  apiVersion: 'security.istio.io/v1',
  kind: 'PeerAuthentication',
  metadata: { name: 'default' },
  spec: { mtls: { mode: 'STRICT' } },
};

const OF_SUGGESTION = { matchLabels: { 'katib.kubeflow.org/suggestion': EXPERIMENT } };

/** Strict mTLS in an ambient namespace, but for the suggestion, which Katib may call from outside the mesh. */
export const STRICT_AMBIENT = [
  STRICT_MTLS,
  ...Object.entries({
    PeerAuthentication: { mtls: { mode: 'PERMISSIVE' } },
    AuthorizationPolicy: { rules: [{}] },
  }).map(([kind, spec]) => ({
    ...STRICT_MTLS,
    kind,
    metadata: { name: 'suggestion' },
    spec: { selector: OF_SUGGESTION, ...spec },
  })),
];

/** A Sidecar under which a pod reaches the Services that `hosts` name, those of `train`, and no more. */
export const registryOnly = (...hosts) => ({
  apiVersion: 'networking.istio.io/v1',
  kind: 'Sidecar',
  metadata: { name: 'default' },
  spec: {
    outboundTrafficPolicy: { mode: 'REGISTRY_ONLY' },
    egress: [{ hosts: [...hosts, `${SERVICES}/*`] }],
  },
});
