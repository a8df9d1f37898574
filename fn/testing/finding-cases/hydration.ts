import {
  configMap,
  deployment,
  experiment,
  job,
  katibConfig,
  katibWebhooks,
  namespace,
  podOf,
} from '../builders';
import {
  annotated,
  container,
  EXTRA,
  LABELLED,
  NO_COMMAND,
  PROFILE,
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

const ENDLESS = ['sleep', 'infinity'];
const beside = (command) => {
  const source = experiment();
  podOf(source).spec.containers.push({ name: 'helper', image: 'helper:1', command });
  return [source];
};

export const HYDRATION_CASES = {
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
  'helper-may-not-end': [
    ...remedies(beside(['upload']), {
      'sidecars.promote': withConfig(beside(['upload']), { sidecars: { promote: ['helper'] } }),
      suppress: withConfig(beside(['upload']), { findings: { suppress: ['helper-may-not-end'] } }),
    }),
    [withConfig(beside(ENDLESS), { collector: { mode: 'container' } }), beside(ENDLESS)],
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
      withConfig(beside(['upload']), { sidecars: { promote: [name] } }),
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
  'namespace-missing': [[[experiment()], [experiment(), PROFILE]]],
  'namespace-protected': [
    ['kube-system', 'kube-*'].map((name) =>
      withConfig([namespace('kube-system')], { namespaces: [{ name, istio: 'enabled' }] }),
    ),
  ],
};
