/** Generated Experiments, their surroundings, and configs. */
import fc from 'fast-check';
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
  run,
} from './builders';
import { toYaml } from './second-reader';

const maybe = (...values) => fc.constantFrom(undefined, ...values);

export const awkwardText = fc.oneof(
  fc.constantFrom(
    '',
    'on',
    'y',
    '0644',
    '1e-3',
    '1.10',
    '1_000',
    '2024-01-02',
    '12:30',
    '~',
    '=',
    '<<',
    '- a',
    'a: b',
    'a #b',
    '__proto__',
    '*',
    "it's",
    '"q"',
    ' a ',
    'a\nb',
    'a\nb\n',
    'a\n\n',
    '\ta',
    'é漢😀',
    '\u0085',
    '\u2028',
    '\x1b[0m',
    '$$',
    '$(date)',
    '$HOME',
    '`id`',
    'a;b',
    '\\',
    '---',
  ),
  fc.string({ maxLength: 6 }),
  fc.string({ unit: fc.constantFrom(...'-./${}#:_ 1e\n', 'm', 'inf', 'nan'), maxLength: 6 }),
);

const container = fc.record({
  command: fc.oneof(
    maybe(
      COMMAND,
      ['sh', '-c', 'cd /work\npython train.py\n'],
      ['/bin/bash', '-ec', 'exec python t.py # end'],
      ['python train.py --x 1'],
      ['sh', '-c', 'python t.py', '--x'],
    ),
    fc.array(awkwardText, { maxLength: 3 }).map((words) => ['train', ...words]),
  ),
  args: maybe(null, [], ['--lr', '${trialParameters.lr}'], ['--note="${trialParameters.lr}"', '']),
  env: maybe(null, [], [{ name: 'A', value: 'b' }]),
  volumeMounts: maybe([{ name: 'data', mountPath: '/var/log/katib' }]),
  securityContext: maybe({ runAsNonRoot: true, capabilities: { drop: ['ALL'] } }),
});

const podMetadata = fc.option(
  fc.record({
    labels: maybe(null, {}, { team: 'a' }, { 'sidecar.istio.io/inject': 'false' }),
    annotations: maybe(
      null,
      {},
      { team: 'a' },
      { 'sidecar.istio.io/inject': 'false' },
      { 'proxy.istio.io/config': 'concurrency: 2\nx: y1\n' },
      {
        'proxy.istio.io/config': '{"concurrency": 2}',
        'traffic.sidecar.istio.io/excludeOutboundPorts': '5432',
      },
    ),
  }),
);

const jobParts = fc
  .record({
    container,
    podMetadata,
    helper: fc.boolean(),
    pod: maybe(
      { restartPolicy: 'OnFailure' },
      { terminationGracePeriodSeconds: 5, shareProcessNamespace: false },
      { initContainers: [] },
    ),
  })
  .map(({ helper, ...parts }) => {
    const [trainer] = job(parts).spec.template.spec.containers;
    const containers = [
      ...(helper ? [{ name: 'helper', image: 'helper:1', env: trainer.env }] : []),
      trainer,
    ];
    const volumes = trainer.volumeMounts?.map(({ name }) => ({ name, emptyDir: {} }));
    return { ...parts, pod: { ...parts.pod, containers, volumes } };
  });

const collector = maybe(
  null,
  { collector: { kind: 'File' } },
  { collector: { kind: 'TensorFlowEvent' } },
  { collector: { kind: 'Push' } },
  {
    collector: { kind: 'Custom', customCollector: { name: 'own', image: 'own:1', args: ['1.10'] } },
    source: { fileSystemPath: { kind: 'File', path: '/m/log' } },
  },
);

const OTHER_JOBS = [
  operatorJob('PyTorchJob', 'pytorchReplicaSpecs', { Master: 1, Worker: 2 }),
  operatorJob('TFJob', 'tfReplicaSpecs', { Worker: 2 }),
  {
    apiVersion: 'trainer.kubeflow.org/v1alpha1',
    kind: 'TrainJob',
    spec: { trainer: { command: ['sh', '-c', 'a b'] } },
  },
  { apiVersion: 'tekton.dev/v1', kind: 'PipelineRun', spec: {} },
];

export const manifests = fc
  .record({
    parts: jobParts,
    collector,
    place: fc.constantFrom('inline', 'inline', 'inline', 'configMap', ...OTHER_JOBS),
    stopsEarly: fc.constantFrom(false, false, false, true),
    metadata: maybe(
      { annotations: null },
      { annotations: {} },
      { annotations: { team: 'a' }, labels: { 'katib.kubeflow.org/webhooks': 'disabled' } },
    ),
    labels: maybe(
      null,
      {},
      { 'istio.io/rev': 'old', team: 'a' },
      { 'istio-injection': 'disabled' },
    ),
  })
  .map(({ parts, collector: metricsCollectorSpec, place, stopsEarly, metadata, labels }) => {
    const reference = {
      configMapName: 'templates',
      configMapNamespace: 'kubeflow',
      templatePath: 'job.yaml',
    };
    const template =
      place === 'inline'
        ? {}
        : place === 'configMap'
          ? { trialSpec: undefined, configMap: reference }
          : {
              trialSpec: place,
              ...(place.kind === 'TrainJob' && { primaryContainerName: 'node' }),
            };
    const spec = {
      metricsCollectorSpec,
      earlyStopping: stopsEarly ? { algorithmName: 'medianstop' } : undefined,
    };
    return JSON.parse(
      JSON.stringify([
        experiment({ ...parts, template, spec, metadata }),
        configMap('templates', { 'job.yaml': toYaml(job(parts)) }),
        katibWebhooks(),
        katibConfig({ metricsCollectors: [{ kind: 'StdOut', image: 'collector:1' }] }),
        deployment('katib-controller', 'kubeflow', {
          'katib.kubeflow.org/component': 'controller',
        }),
        namespace('team', labels),
      ]),
    );
  });

export const config = fc.record({
  istio: fc.record({
    mode: fc.constantFrom('native', 'wrap', 'wrap', 'ambient', 'disabled', 'ignore'),
    overrideOptOut: fc.boolean(),
  }),
  collector: fc.record({
    mode: fc.constantFrom('native', 'container', 'webhook'),
    wrapCommand: fc.boolean(),
    waitAllProcesses: maybe(false),
  }),
  arguments: fc.constantFrom('auto', 'shell', 'exact'),
  entrypoints: maybe({
    trainer: { entrypoint: ['python', '-c', 'import a; a.run()'], cmd: ['--fast'] },
  }),
  sidecars: fc.record({
    promote: maybe(['helper']),
    add: fc.option(
      awkwardText.map((word) => [{ name: 'extra', image: 'extra:1', args: [word] }]),
      { nil: undefined, freq: 2 },
    ),
  }),
  namespaces: maybe(
    [{ name: 't*', istio: 'enabled', labels: { tier: '1.10' } }],
    [{ name: 'team', istio: 'ambient', katib: false }],
    [{ name: 'team', revision: 'on' }],
  ),
  webhooks: fc.record({ trialPods: maybe('skip'), failurePolicy: maybe('Ignore') }),
  order: fc.record({ syncWaves: fc.boolean(), dependsOn: fc.boolean() }),
});

const DOOMED = [
  'collector-waits-forever',
  'early-stopping-unsupported',
  'istio-disabled-in-namespace',
  'metrics-mount-taken',
];

/** Has another case drawn where a config and these manifests make a trial that cannot work, and is refused. */
export function assumeServed(objects, ...configs) {
  const isDoomed = ({ code, severity }) => severity === 'error' && DOOMED.includes(code);
  fc.pre(!configs.some((spec) => run(objects, spec).findings.some(isDoomed)));
}
