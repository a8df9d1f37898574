/** A model of Katib v0.19's pod webhook. */
import { posix } from 'node:path';
import { DEFAULT_METRICS_FILE, EXPERIMENT_LABEL } from './katib';

export const TRIAL_LABEL = 'katib.kubeflow.org/trial';

const WRAPPED_KINDS = ['StdOut', 'File', 'TensorFlowEvent'];
const FILE_COLLECTOR = 'ghcr.io/kubeflow/katib/file-metrics-collector:v0.19.0';
export const STOCK_IMAGES = {
  StdOut: FILE_COLLECTOR,
  File: FILE_COLLECTOR,
  TensorFlowEvent: 'ghcr.io/kubeflow/katib/tfevent-metrics-collector:v0.19.0',
};

const kindOf = (trial) => trial.spec.metricsCollector?.collector?.kind ?? 'StdOut';
const append = (owner, key, item) => (owner[key] = [...(owner[key] ?? []), item]);

function metricsLocation(trial) {
  const kind = kindOf(trial);
  const given = trial.spec.metricsCollector?.source?.fileSystemPath;
  const path = kind === 'StdOut' ? DEFAULT_METRICS_FILE : given?.path;
  if (!path || kind === 'PrometheusMetric') return undefined;
  const isFile = kind === 'Custom' ? given.kind === 'File' : kind !== 'TensorFlowEvent';
  return { path, folder: isFile ? posix.dirname(path) : path };
}

function wordsOf({ name, command = [], args = [] }, image) {
  if (command.length > 0) return [...command, ...args];
  if (!image) throw new Error(`Katib would ask the registry for the command of ${name}.`);
  return [...(image.entrypoint ?? []), ...(args.length > 0 ? args : (image.cmd ?? []))];
}

function earlyStoppingBranch(folder) {
  // Kubernetes leaves `$$` alone inside a `$(...)` that names no variable, hence the two spellings.
  const [marker, markerInside] = ['$$$$.pid', '$$.pid'].map((name) => posix.join(folder, name));
  const stopped = `test -f ${marker} && [ $(head -n 1 ${markerInside}) = early-stopped ]`;
  return `|| if ${stopped}; then echo stopped early; else echo training failed; exit 1; fi`;
}

/** The primary container with its command as Katib rewrites it. `image` is `{entrypoint, cmd}`. */
export function rewriteCommand(container, trial, image = undefined) {
  if (!WRAPPED_KINDS.includes(kindOf(trial))) return container;
  const words = wordsOf(container, image);
  const keepsShell = ['sh', 'bash'].includes(words[0]) && words[1] === '-c';
  const { path, folder } = metricsLocation(trial);
  const script = [
    ...words.slice(keepsShell ? 2 : 0),
    ...(kindOf(trial) === 'StdOut' ? [`1>${path} 2>&1`] : []),
    ...(trial.spec.earlyStoppingRules ? [earlyStoppingBranch(folder)] : []),
    `&& echo completed > ${posix.join(folder, '$$$$.pid')}`,
  ];
  return { ...container, command: [keepsShell ? words[0] : 'sh', '-c'], args: [script.join(' ')] };
}

function suggestionName(trial, experiment) {
  const algorithm = experiment?.spec.algorithm?.algorithmName ?? 'random';
  return `${trial.metadata.labels?.[EXPERIMENT_LABEL]}-${algorithm}`;
}

function collectorFlags(trial, options) {
  const { objective, metricsCollector, earlyStoppingRules: rules = [] } = trial.spec;
  const source = metricsCollector?.source;
  const formats = { StdOut: 'TEXT', File: source?.fileSystemPath?.format };
  const service = `${suggestionName(trial, options.experiment)}.${trial.metadata.namespace}:6788`;
  const flags = [
    ['-t', trial.metadata.name],
    ['-m', [objective.objectiveMetricName, ...(objective.additionalMetricNames ?? [])].join(';')],
    ['-o-type', objective.type],
    ['-s-db', options.dbManager ?? 'katib-db-manager.kubeflow:6789'],
    ['-path', metricsLocation(trial)?.path],
    ['-f', source?.filter?.metricsFormat?.join(';')],
    ['-format', formats[kindOf(trial)]],
    ['-w', options.waitAllProcesses?.toString()],
    ...rules.map(({ name, value, comparison, startStep = 0 }) => [
      '-stop-rule',
      [name, value, comparison, startStep].join(';'),
    ]),
    ['-s-earlystop', rules.length > 0 && service],
  ];
  return flags.filter(([, value]) => value).flat();
}

function stockResources(kind) {
  const memory = kind === 'TensorFlowEvent' ? '1Gi' : '100Mi';
  return {
    requests: { cpu: '50m', memory: '10Mi', 'ephemeral-storage': '500Mi' },
    limits: { cpu: '500m', memory, 'ephemeral-storage': '5Gi' },
  };
}

function collectorOf(spec, trial, options) {
  const kind = kindOf(trial);
  if (kind === 'Custom')
    return structuredClone(trial.spec.metricsCollector.collector.customCollector);
  const securityContext = options.injectSecurityContext && spec.containers[0].securityContext;
  return {
    name: ['StdOut', 'File'].includes(kind) ? 'metrics-logger-and-collector' : 'metrics-collector',
    image: options.images?.[kind] ?? STOCK_IMAGES[kind],
    args: collectorFlags(trial, options),
    imagePullPolicy: 'IfNotPresent',
    resources: options.resources?.[kind] ?? stockResources(kind),
    ...(securityContext && { securityContext: structuredClone(securityContext) }),
  };
}

function mountSuggestionVolume(spec, primary, trial, experiment) {
  const settings = experiment?.spec.algorithm?.algorithmSettings ?? [];
  const mountPath = settings.find(({ name }) => name === 'suggestion_trial_dir')?.value;
  if (!mountPath) return;
  const name = 'suggestion-volume';
  const subPath = `${experiment.metadata.name}/${trial.metadata.name}`;
  const claimName = suggestionName(trial, experiment);
  append(primary, 'volumeMounts', { name, mountPath, subPath });
  append(spec, 'volumes', { name, persistentVolumeClaim: { claimName } });
}

function mountMetricsVolume(spec, containers, trial) {
  const mountPath = metricsLocation(trial)?.folder;
  if (!mountPath) return;
  const name = 'metrics-volume';
  for (const container of containers) append(container, 'volumeMounts', { name, mountPath });
  append(spec, 'volumes', { name, emptyDir: {} });
}

/**
 * A pod template as the webhook leaves it; throws where the webhook would refuse the pod. The
 * template has to carry the labels that its operator would add.
 *
 * Options: `experiment` (for the suggestion's name and volume), `dbManager`, `waitAllProcesses`,
 * `injectSecurityContext`, `images` and `resources` by collector kind, `entrypoints` by image.
 */
export function mutatePod(podTemplate, trial, options = Object.create(null)) {
  const { metadata = {}, spec } = structuredClone(podTemplate);
  const isPrimaryPod = Object.entries(trial.spec.primaryPodLabels ?? {}).every(
    ([key, value]) => metadata.labels?.[key] === value,
  );
  metadata.labels = {
    ...metadata.labels,
    ...trial.metadata.labels,
    [TRIAL_LABEL]: trial.metadata.name,
  };
  const primary = spec.containers.find(({ name }) => name === trial.spec.primaryContainerName);
  if (!primary) throw new Error(`The pod has no container ${trial.spec.primaryContainerName}.`);
  append(primary, 'env', {
    name: 'KATIB_TRIAL_NAME',
    valueFrom: { fieldRef: { fieldPath: `metadata.labels['${TRIAL_LABEL}']` } },
  });
  if (!isPrimaryPod || kindOf(trial) === 'Push') return { metadata, spec };

  const collector = collectorOf(spec, trial, options);
  spec.containers.push(collector);
  spec.shareProcessNamespace = true;
  mountSuggestionVolume(spec, primary, trial, options.experiment);
  mountMetricsVolume(spec, [primary, collector], trial);
  Object.assign(primary, rewriteCommand(primary, trial, options.entrypoints?.[primary.image]));
  return { metadata, spec };
}
