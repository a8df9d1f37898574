/** For each finding, inputs that raise it, each beside a near miss that does not. */
import {
  COMMAND,
  configMap,
  deployment,
  experiment,
  job,
  katibConfig,
  katibWebhooks,
  namespace,
  operatorJob,
} from './builders';
import { toYaml } from './second-reader';

const spec = (fields) => [experiment({ spec: fields })];
const template = (fields) => [experiment({ template: fields })];
const container = (fields) => [experiment({ container: fields })];
const annotated = (annotations, parts = {}) => experiment({ metadata: { annotations }, ...parts });
const collector = (kind, source = undefined) => ({
  metricsCollectorSpec: { collector: { kind }, source },
});
const filtered = (filter) => spec(collector('File', { filter: { metricsFormat: [filter] } }));
const space = (parameterType, feasibleSpace) =>
  spec({ parameters: [{ name: 'lr', parameterType, feasibleSpace }] });
const parameters = (...more) =>
  template({ trialParameters: [{ name: 'lr', reference: 'lr' }, ...more] });
const withConfig = (objects, config) => ({ objects, config });

const REFERENCE = {
  trialSpec: undefined,
  configMap: { configMapName: 'templates', configMapNamespace: 'kubeflow', templatePath: 'job' },
};
const templates = (name = 'templates', metadata = {}) =>
  configMap(name, { job: toYaml(job()) }, metadata);
const LABELLED = { labels: { 'katib.kubeflow.org/component': 'trial-templates' } };
const STOPS = { earlyStopping: { algorithmName: 'medianstop' } };
const WRAP = { istio: { mode: 'wrap' } };
const WEBHOOK = { collector: { mode: 'webhook' } };
const NO_COMMAND = { command: undefined, args: COMMAND.slice(2) };
const pytorch = (roles) =>
  template({ trialSpec: operatorJob('PyTorchJob', 'pytorchReplicaSpecs', roles) });
const mpi = (version) =>
  template({
    trialSpec: operatorJob('MPIJob', 'mpiReplicaSpecs', { Launcher: 1 }, `kubeflow.org/${version}`),
  });
const TRAIN_JOB = {
  apiVersion: 'trainer.kubeflow.org/v1alpha1',
  kind: 'TrainJob',
  spec: { trainer: { command: COMMAND } },
};
const controller = (tag) =>
  deployment(
    'katib-controller',
    'kubeflow',
    { 'katib.kubeflow.org/component': 'controller' },
    `katib:${tag}`,
  );
const istiod = (tag) =>
  deployment(
    `istiod-${tag.replaceAll('.', '-')}`,
    'istio-system',
    { app: 'istiod' },
    `pilot:${tag}`,
  );
const crd = (name, properties) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name },
  spec: { versions: [{ schema: { openAPIV3Schema: { properties } } }] },
});
const pytorchCrd = (properties) =>
  crd('pytorchjobs.kubeflow.org', { initContainers: { items: { properties } } });
const trainerCrd = (field) =>
  crd('trainjobs.trainer.kubeflow.org', { runtimeRef: {}, [field]: {} });
const policy = (inNamespace, fields) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'p', namespace: inNamespace },
  spec: { podSelector: {}, ...fields },
});
const PROFILES_ONLY = policy('kubeflow', {
  ingress: [
    {
      from: [
        { namespaceSelector: { matchLabels: { 'app.kubernetes.io/part-of': 'kubeflow-profile' } } },
      ],
    },
  ],
});
const PROFILE = { apiVersion: 'kubeflow.org/v1', kind: 'Profile', metadata: { name: 'team' } };
const egress = (port) => [
  experiment(),
  policy('team', { policyTypes: ['Egress'], egress: [{ ports: [{ port }] }] }),
];
const inKubeflow = (labels) => [
  experiment({ metadata: { namespace: 'kubeflow' } }),
  namespace('kubeflow', labels),
];
const bundle = (text) => [
  katibWebhooks({ clientConfig: { caBundle: Buffer.from(text).toString('base64') } }),
];
const EXTRA = { sidecars: { add: [{ name: 'extra', image: 'a' }] } };

export const FINDING_CASES = {
  'invalid-annotation': [
    [
      [annotated({ 'katib-hydrate.dev/istio': 'on' })],
      [annotated({ 'katib-hydrate.dev/istio': 'wrap' })],
    ],
    [
      [annotated({ 'katib-hydrate.dev/skipp': 'true' })],
      [annotated({ 'katib-hydrate.dev/skip': 'true' })],
    ],
  ],
  'wrong-shape': [
    [container({ command: 'python train.py' }), container({ command: ['python train.py'] })],
    [container({ args: [3] }), container({ args: ['3'] })],
    [container({ volumeMounts: {} }), container({ volumeMounts: null })],
    [[experiment({ pod: { containers: [] } })], [experiment()]],
    [
      [experiment(), namespace('team', ['a'])],
      [experiment(), namespace('team', {})],
    ],
  ],
  'modes-chosen': [[[experiment()], [annotated({ 'katib-hydrate.dev/skip': 'true' })]]],
  'default-assumed': [
    [
      [experiment()],
      withConfig([experiment()], {
        collector: { dbManager: 'db.katib:1', images: { StdOut: 'a' } },
      }),
    ],
  ],
  'mode-unavailable': [
    [[annotated({ 'katib-hydrate.dev/collector': 'native' }, { spec: STOPS })], spec(STOPS)],
  ],
  'annotation-ignored': [
    [
      [experiment({ podMetadata: { annotations: { 'katib-hydrate.dev/istio': 'wrap' } } })],
      [annotated({ 'katib-hydrate.dev/istio': 'wrap' })],
    ],
    [
      [annotated({ 'katib-hydrate.dev/istio': 'wrap' }, { template: REFERENCE }), templates()],
      [
        ...template(REFERENCE),
        templates('templates', { annotations: { 'katib-hydrate.dev/istio': 'wrap' } }),
      ],
    ],
  ],
  'template-missing': [
    [template(REFERENCE), [...template(REFERENCE), templates('prod-templates')]],
  ],
  'template-reference-stale': [
    [
      [
        ...template(REFERENCE),
        templates('templates-v2', {
          annotations: { 'internal.config.kubernetes.io/previousNames': 'templates' },
        }),
      ],
      [...template(REFERENCE), templates()],
    ],
  ],
  'template-unreadable': [
    [[configMap('t', { job: 'a: [${trialParameters.x}]' }, LABELLED)], [templates('t', LABELLED)]],
  ],
  'unknown-job-kind': [
    [template({ trialSpec: { ...job(), apiVersion: 'example.com/v1' } }), [experiment()]],
  ],
  'ambiguous-command': [
    [
      container({ args: ['two words'] }),
      withConfig(container({ args: ['two words'] }), { arguments: 'exact' }),
    ],
  ],
  'late-variable': [
    [
      withConfig(container({ command: ['sh', '-c', 'train $(RANK)'] }), WEBHOOK),
      withConfig(container({ command: ['train', '$(RANK)'] }), WEBHOOK),
    ],
  ],
  'proxy-never-quits': [
    [
      withConfig(container(NO_COMMAND), WRAP),
      withConfig(container(NO_COMMAND), {
        ...WRAP,
        entrypoints: { trainer: { entrypoint: ['t'] } },
      }),
    ],
  ],
  'collector-waits-forever': [
    [
      container(NO_COMMAND),
      [
        ...container(NO_COMMAND),
        katibConfig({ metricsCollectors: [{ kind: 'StdOut', waitAllProcesses: false }] }),
      ],
    ],
    [
      withConfig(spec(STOPS), EXTRA),
      withConfig([experiment()], { ...EXTRA, collector: { mode: 'container' } }),
    ],
    [
      withConfig([...spec(STOPS), PROFILE], { istio: { mode: 'ignore' } }),
      withConfig([...spec(STOPS), namespace()], { istio: { mode: 'ignore' } }),
    ],
  ],
  'failed-attempt-may-report': [
    [
      [experiment({ container: NO_COMMAND, spec: collector('File') })],
      [
        experiment({
          container: NO_COMMAND,
          spec: collector('File'),
          jobSpec: { backoffLimit: 0 },
        }),
      ],
    ],
  ],
  'name-taken': [
    [
      withConfig([experiment()], { sidecars: { add: [{ name: 'trainer', image: 'a' }] } }),
      withConfig([experiment()], EXTRA),
    ],
  ],
  'sidecar-not-promoted': [
    [
      withConfig([experiment()], { sidecars: { promote: ['trainer'] } }),
      withConfig([experiment()], { sidecars: { promote: ['other'] } }),
    ],
  ],
  'setting-has-no-target': [
    ['helpr', 'helper'].map((name) =>
      withConfig(
        [
          experiment({
            pod: { containers: [{ name: 'trainer', command: COMMAND }, { name: 'helper' }] },
          }),
        ],
        { sidecars: { promote: [name] } },
      ),
    ),
    ['ignore', 'optOut'].map((pods) =>
      withConfig([experiment()], { webhooks: { pods, trialPods: 'skip' } }),
    ),
    [
      withConfig([namespace()], { webhooks: { failurePolicy: 'Ignore' } }),
      withConfig([katibWebhooks()], { webhooks: { failurePolicy: 'Ignore' } }),
    ],
    ['gone', 'app'].map((name) =>
      withConfig([deployment('app', 'team', { a: 'b' })], {
        webhooks: { exempt: [{ kind: 'Deployment', name }] },
      }),
    ),
  ],
  'katib-config-missing': [
    [[namespace()], [katibConfig({ metricsCollectors: [{ kind: 'File' }] })]].map((objects) =>
      withConfig(objects, { collector: { waitAllProcesses: false } }),
    ),
  ],
  'namespace-missing': [[[experiment()], [experiment(), PROFILE]]],
  'namespace-protected': [
    ['kube-system', 'kube-*'].map((name) =>
      withConfig([namespace('kube-system')], { namespaces: [{ name, istio: 'enabled' }] }),
    ),
  ],
  'experiment-name': [
    [41, 40].map((length) => [experiment({ metadata: { name: 'a'.repeat(length) } })]),
    ['1st', 'first'].map((name) => [experiment({ metadata: { name } })]),
  ],
  'trial-counts': [
    [spec({ maxTrialCount: 2 }), spec({ maxTrialCount: 2, parallelTrialCount: 2 })],
    [spec({ maxFailedTrialCount: -1 }), spec({ maxFailedTrialCount: 0 })],
  ],
  'invalid-objective': [
    ['minimise', 'maximize'].map((type) => spec({ objective: { type, objectiveMetricName: 'a' } })),
    ['a', 'b'].map((name) =>
      spec({
        objective: { type: 'minimize', objectiveMetricName: 'a', additionalMetricNames: [name] },
      }),
    ),
  ],
  'invalid-algorithm': [
    ['tpe', 'random'].map((algorithmName) => [
      experiment(),
      katibConfig({ suggestions: [{ algorithmName }] }),
    ]),
    [spec({ resumePolicy: 'Always' }), spec({ resumePolicy: 'LongRunning' })],
  ],
  'invalid-parameter': [
    [space('int', { min: 1, max: 2 }), space('int', { min: '1', max: '2' })],
    [space('int', { min: '1' }), space('discrete', { list: ['1'] })],
    [space('categorical', { list: ['a'], step: '1' }), space('categorical', { list: ['a'] })],
    [spec({ nasConfig: {} }), spec({ nasConfig: {}, parameters: undefined })],
  ],
  'invalid-trial-parameter': [
    [
      parameters({ name: 'again', reference: 'lr' }),
      parameters({ name: 'again', reference: '${trialSpec.Labels[a]}' }),
    ],
    [
      parameters({ name: 'lr', reference: '${trialSpec.Kind}' }),
      parameters({ name: 'kind', reference: '${trialSpec.Kind}' }),
    ],
    [parameters({ name: 'a', reference: 'nowhere' }), parameters()],
  ],
  'trial-parameter-unused': [
    [
      container({ command: ['train'] }),
      container({ command: ['train'], env: [{ name: 'LR', value: '${trialParameters.lr}' }] }),
    ],
  ],
  'trial-parameter-undeclared': [
    [container({ args: ['${trialParameters.rate}'] }), container({ args: ['${rate}'] })],
  ],
  'invalid-collector': [
    [
      spec(collector('File', { fileSystemPath: { path: 'log' } })),
      spec(collector('File', { fileSystemPath: { path: '/a/log' } })),
    ],
    [
      spec(collector('TensorFlowEvent', { fileSystemPath: { format: 'TEXT' } })),
      spec(collector('TensorFlowEvent')),
    ],
    [spec(collector('None')), spec(collector('PrometheusMetric'))],
    [filtered('(\\w+)=\\d+'), filtered('(?i)(?P<name>\\w+)=(\\d+)')],
    [filtered('(?<=x)(a)(b)'), filtered('{name: (a), value: (b)}')],
  ],
  'invalid-template': [
    [false, true].map((readOnly) =>
      container({ volumeMounts: [{ name: 'a', mountPath: '/a', readOnly }] }),
    ),
    [container({ comand: ['a'] }), container({ securityContext: { privileged: false } })],
    [
      template({ trialSpec: { ...job(), metadata: { name: 'a' } } }),
      template({ trialSpec: { ...job(), metadata: { labels: { a: 'b' } } } }),
    ],
    [
      [...template(REFERENCE), templates()],
      [...template({ ...REFERENCE, successCondition: 'a', failureCondition: 'b' }), templates()],
    ],
  ],
  'search-parameter-unused': [[template({ trialParameters: [] }), [experiment()]]],
  'primary-container-missing': [[template({ primaryContainerName: 'other' }), [experiment()]]],
  'pod-cannot-start': [
    [undefined, 'OnFailure'].map((restartPolicy) => [experiment({ pod: { restartPolicy } })]),
    ['/log', '/out/log'].map((path) => spec(collector('File', { fileSystemPath: { path } }))),
  ],
  'no-primary-pod': [
    [mpi('v2beta1'), mpi('v1')],
    [
      template({ primaryPodLabels: { role: 'a' } }),
      template({ primaryPodLabels: { 'batch.kubernetes.io/job-completion-index': '0' } }),
    ],
  ],
  'early-stopping-unsupported': [
    [spec({ ...STOPS, ...collector('TensorFlowEvent') }), spec({ ...STOPS, ...collector('File') })],
  ],
  'namespace-unlabelled': [
    [
      inKubeflow({ 'katib-metricscollector-injection': 'enabled' }),
      inKubeflow({ 'katib.kubeflow.org/metrics-collector-injection': 'enabled' }),
    ],
  ],
  'istio-disabled-in-namespace': [
    [WRAP, {}].map((config) =>
      withConfig([experiment(), namespace('team', { 'istio-injection': 'disabled' })], config),
    ),
  ],
  'database-unreachable': [
    [
      [experiment(), namespace(), PROFILES_ONLY],
      [experiment(), PROFILE, PROFILES_ONLY],
    ],
    [egress(53), egress(6789)],
  ],
  'version-too-old': [
    ['v0.17.0', 'v0.18.0'].map((tag) => [experiment(), controller(tag)]),
    [
      [experiment(), istiod('1.23.4')],
      [experiment(), istiod('1.23.4'), istiod('1.24.0')],
    ],
    [{ name: {} }, { restartPolicy: {} }].map((properties) => [
      ...pytorch({ Master: 1 }),
      pytorchCrd(properties),
    ]),
    ['podTemplateOverrides', 'runtimePatches'].map((field) => [
      ...template({ trialSpec: TRAIN_JOB }),
      trainerCrd(field),
    ]),
  ],
  'workers-behind-sidecars': [
    [pytorch({ Master: 1, Worker: 1 }), pytorch({ Master: 1 })],
    [pytorch({ Worker: 2 }), withConfig(pytorch({ Worker: 2 }), { istio: { mode: 'ambient' } })],
  ],
  'placeholder-ca-bundle': [[bundle('\n'), bundle('-----BEGIN CERTIFICATE-----\n')]],
};
