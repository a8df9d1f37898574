/** Remedies that offer several ways or name a setting, each followed to the letter. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  COMMAND,
  configMap,
  experiment,
  job,
  katibConfig,
  katibWebhooks,
  namespace,
  run,
} from '../builders';
import { INITIALIZER, runtime, runtimeJob, trainJob } from '../kinds';
import { ROOT } from '../paths';
import {
  annotated,
  collector,
  container,
  controller,
  LABELLED,
  NO_COMMAND,
  parameters,
  REFERENCE,
  remedies,
  spec,
  STOPS,
  template,
  templates,
  WEBHOOK,
  withConfig,
  WRAP,
} from './parts';
import { CONFINED, enforcing, limitRange } from './pods';

const unwrapped = (parts = {}) =>
  withConfig([experiment({ spec: collector('File'), ...parts })], {
    collector: { wrapCommand: false },
  });
const STOCK_CONFIG = katibConfig({ metricsCollectors: [{ kind: 'StdOut', image: 'collector:1' }] });
const ENTRYPOINTS = { entrypoints: { trainer: { entrypoint: ['train'] } } };
const asksFor = (mode) => [annotated({ 'katib-hydrate.dev/collector': mode }, { spec: STOPS })];
const renamed = templates('templates-v2', {
  annotations: { 'internal.config.kubernetes.io/previousNames': 'templates' },
});
const FINAL_NAME = { configMap: { ...REFERENCE.configMap, configMapName: 'templates-v2' } };
const USES_RANK = { command: ['sh', '-c', 'train ${trialParameters.lr} $(RANK)'] };
const USES_RATE = { args: ['${trialParameters.rate}'] };
const NO_MESH = namespace('team', { 'istio-injection': 'disabled' });
const IN_KUBEFLOW = [experiment({ metadata: { namespace: 'kubeflow' } }), namespace('kubeflow')];
const IGNORE_FAILURE = { webhooks: { failurePolicy: 'Ignore' } };
const WAIT_FOR_ONE = { collector: { waitAllProcesses: false } };
const readOnlyKatibConfig = (waitAllProcesses = undefined) => {
  const object = katibConfig({ metricsCollectors: [{ kind: 'StdOut', waitAllProcesses }] });
  object.metadata.annotations = { 'config.kubernetes.io/local-config': 'true' };
  return object;
};
const SEARCHES_MORE = {
  parameters: ['lr', 'rate'].map((name) => ({ ...experiment().spec.parameters[0], name })),
};
const RATE = {
  trialParameters: ['lr', 'rate'].map((name) => ({ name, reference: name })),
};

const INITIALIZED = [
  trainJob({ initializer: { dataset: {} } }),
  runtime([INITIALIZER, runtimeJob('node', 'trainer')]),
  katibWebhooks(),
];
const RESTRICTED = [...container({ securityContext: CONFINED }), enforcing('restricted')];
const BOUNDED = [
  ...container({ resources: { limits: { memory: '64Mi' } } }),
  limitRange({ max: { memory: '64Mi' } }),
];
const OLDEST = readFileSync(join(ROOT, 'testdata', 'formats', 'v1', 'hydrated.yaml'), 'utf8');
const rehydrated = (input) => [[input, { ...input, set: { rehydrate: '*' } }, 'rehydrate']];

export const REMEDY_CASES = {
  'primary-container-missing': remedies(withConfig(INITIALIZED, { webhooks: { pods: 'ignore' } }), {
    'webhooks.pods at optOut': withConfig(INITIALIZED, { webhooks: { pods: 'optOut' } }),
  }),
  'pod-security-refused': remedies(
    withConfig(RESTRICTED, { collector: { securityContext: { runAsUser: 1000 } } }),
    {
      'collector.securityContext': withConfig(RESTRICTED, {
        collector: { securityContext: CONFINED },
      }),
    },
  ),
  'quota-refused': remedies(BOUNDED, {
    'collector.resources': withConfig(BOUNDED, {
      collector: { resources: { StdOut: { limits: { memory: '64Mi' } } } },
    }),
  }),
  'live-experiment-kept': rehydrated({
    objects: [experiment()],
    keep: run([experiment()], WRAP).output,
  }),
  'old-pod-kept': rehydrated({ objects: OLDEST }),
  'kept-collector-stale': rehydrated({
    objects: OLDEST.replace(/objectiveMetricName: \w+/, 'objectiveMetricName: error'),
  }),
  'modes-chosen': remedies([experiment()], {
    'set istio.mode': withConfig([experiment()], WRAP),
    'annotate the object': [annotated({ 'katib-hydrate.dev/collector': 'webhook' })],
  }),
  'default-assumed': remedies([experiment()], {
    'set collector.dbManager': withConfig([experiment()], {
      collector: { dbManager: 'db.katib:1', images: { StdOut: 'collector:1' } },
    }),
    "Katib's install": withConfig([experiment(), STOCK_CONFIG, controller('v0.19.0')], {
      collector: { waitAllProcesses: true },
    }),
  }),
  'mode-unavailable': remedies(asksFor('native'), {
    'Ask for a mode': asksFor('webhook'),
    'remove the annotation': spec(STOPS),
  }),
  'template-missing': remedies(template(REFERENCE), {
    'Add the ConfigMap': [
      ...template({ ...REFERENCE, successCondition: 'status.a', failureCondition: 'status.b' }),
      templates(),
    ],
    'suppress this finding': withConfig(template(REFERENCE), {
      findings: { suppress: ['template-missing'] },
    }),
  }),
  'template-reference-stale': remedies([...template(REFERENCE), renamed], {
    // Either way, this is what reaches the function.
    'a nameReference': [...template({ ...REFERENCE, ...FINAL_NAME }), renamed],
    'write the final name': [...template({ ...REFERENCE, ...FINAL_NAME }), renamed],
  }),
  'template-unreadable': remedies(
    [configMap('t', { job: 'kind: Job\na: [${trialParameters.x}]' }, LABELLED)],
    {
      'in quotes': [configMap('t', { job: JSON.stringify(job()) }, LABELLED)],
    },
  ),
  'unknown-job-kind': remedies(
    template({ trialSpec: { ...job(), apiVersion: 'example.com/v1' } }),
    {
      'a jobKinds entry': withConfig(
        template({ trialSpec: { ...job(), apiVersion: 'example.com/v1' } }),
        {
          jobKinds: [{ group: 'example.com', kind: 'Job', podTemplates: ['template'] }],
        },
      ),
    },
  ),
  'ambiguous-command': remedies(container({ args: ['two words'] }), {
    'Quote it': container({ args: ["'two words'"] }),
    'move it into the script': container({
      command: ['sh', '-c', `${COMMAND.join(' ')} two words`],
    }),
    'arguments: exact': withConfig(container({ args: ['two words'] }), { arguments: 'exact' }),
  }),
  'late-variable': remedies(withConfig(container(USES_RANK), WEBHOOK), {
    'Define it': withConfig(
      container({ ...USES_RANK, env: [{ name: 'RANK', value: '0' }] }),
      WEBHOOK,
    ),
    'a shell variable': withConfig(
      container({ command: ['sh', '-c', 'train ${trialParameters.lr} $RANK'] }),
      WEBHOOK,
    ),
  }),
  'proxy-never-quits': remedies(
    withConfig([...container(NO_COMMAND), STOCK_CONFIG], { ...WRAP, ...WAIT_FOR_ONE }),
    {
      'a command': withConfig([experiment()], WRAP),
      'an entrypoints entry': withConfig(container(NO_COMMAND), { ...WRAP, ...ENTRYPOINTS }),
      'istio.mode native': withConfig([...container(NO_COMMAND), STOCK_CONFIG], WAIT_FOR_ONE),
    },
  ),
  'collector-waits-forever': remedies(container(NO_COMMAND), {
    'Set admissionPolicy': withConfig(container(NO_COMMAND), { admissionPolicy: 'v1' }),
    'give katib-config': [...container(NO_COMMAND), readOnlyKatibConfig(false)],
    'see the command': withConfig(container(NO_COMMAND), ENTRYPOINTS),
  }),
  'failed-attempt-may-report': remedies(unwrapped(), {
    'Leave collector.wrapCommand on': spec(collector('File')),
    'allow no retries': unwrapped({ jobSpec: { backoffLimit: 0 } }),
  }),
  'setting-has-no-target': remedies(withConfig([namespace()], IGNORE_FAILURE), {
    'Add the object': withConfig([namespace(), katibWebhooks()], IGNORE_FAILURE),
    'remove the setting': [namespace()],
  }),
  'katib-config-differs': remedies(
    withConfig([experiment(), readOnlyKatibConfig()], WAIT_FOR_ONE),
    {
      'Change waitAllProcesses': withConfig(
        [experiment(), readOnlyKatibConfig(false)],
        WAIT_FOR_ONE,
      ),
      'leave the setting out': [experiment(), readOnlyKatibConfig()],
    },
  ),
  'trial-parameter-unused': remedies([experiment({ spec: SEARCHES_MORE, template: RATE })], {
    'in the template': [experiment({ spec: SEARCHES_MORE, template: RATE, container: USES_RATE })],
    'remove the parameter': parameters(),
  }),
  'trial-parameter-undeclared': remedies(
    [experiment({ spec: SEARCHES_MORE, container: USES_RATE })],
    {
      'Add it': [experiment({ spec: SEARCHES_MORE, template: RATE, container: USES_RATE })],
      'correct its spelling': container({ args: ['${trialParameters.lr}'] }),
    },
  ),
  'search-parameter-unused': remedies(spec(SEARCHES_MORE), {
    'Refer to it': [experiment({ spec: SEARCHES_MORE, template: RATE, container: USES_RATE })],
    'remove it': [experiment()],
  }),
  'early-stopping-unsupported': remedies(spec({ ...STOPS, ...collector('TensorFlowEvent') }), {
    'StdOut or File': spec(STOPS),
    'remove early stopping': spec(collector('TensorFlowEvent')),
  }),
  'namespace-unlabelled': remedies(IN_KUBEFLOW, {
    'Move the Experiment': [experiment(), namespace('kubeflow'), namespace()],
    'katib: true': withConfig(IN_KUBEFLOW, { namespaces: [{ name: 'kubeflow', katib: true }] }),
  }),
  'istio-disabled-in-namespace': remedies(withConfig([experiment(), NO_MESH], WRAP), {
    'Enable Istio': withConfig([experiment(), NO_MESH], {
      ...WRAP,
      namespaces: [{ name: 'team', istio: 'enabled' }],
    }),
    'istio: ignore': withConfig(
      [annotated({ 'katib-hydrate.dev/istio': 'ignore' }), NO_MESH],
      WRAP,
    ),
  }),
  'version-too-old': remedies([experiment(), controller('v0.17.0')], {
    'Upgrade it': [experiment(), controller('v0.18.0')],
    'choose modes': withConfig([experiment(), controller('v0.17.0')], WEBHOOK),
  }),
};
