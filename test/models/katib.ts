/** A model of how Katib's controller makes a Trial from an Experiment, and how it ends one. */
import { load } from 'js-yaml';

export const EXPERIMENT_LABEL = 'katib.kubeflow.org/experiment';
export const DEFAULT_METRICS_FILE = '/var/log/katib/metrics.log';

const DEFAULT_PATHS = {
  File: { kind: 'File', path: DEFAULT_METRICS_FILE, format: 'TEXT' },
  TensorFlowEvent: { kind: 'Directory', path: '/var/log/katib/tfevent/' },
};
const MASTER = { 'training.kubeflow.org/job-role': 'master' };
const DEFAULT_PRIMARY_POD_LABELS = {
  TFJob: MASTER,
  PyTorchJob: MASTER,
  XGBoostJob: MASTER,
  MPIJob: MASTER,
  TrainJob: {
    'jobset.sigs.k8s.io/replicatedjob-name': 'node',
    'batch.kubernetes.io/job-completion-index': '0',
  },
};

function defaultedCollector(given) {
  const spec = structuredClone(given ?? {});
  spec.collector ??= { kind: 'StdOut' };
  const defaults = DEFAULT_PATHS[spec.collector.kind];
  if (!defaults) return spec;
  const fileSystemPath = { ...defaults, ...spec.source?.fileSystemPath };
  return { ...spec, source: { ...spec.source, fileSystemPath } };
}

function primaryPodLabelsOf({ primaryPodLabels, trialSpec }) {
  if (Object.keys(primaryPodLabels ?? {}).length > 0) return primaryPodLabels;
  return DEFAULT_PRIMARY_POD_LABELS[trialSpec?.kind];
}

function templateText({ trialSpec, configMap }, configMaps) {
  if (trialSpec) return JSON.stringify(trialSpec);
  const { configMapName, configMapNamespace, templatePath } = configMap;
  const text = configMaps.find(
    ({ metadata }) =>
      metadata.name === configMapName &&
      (metadata.namespace ?? configMapNamespace) === configMapNamespace,
  )?.data?.[templatePath];
  if (text === undefined) throw new Error(`No template ${configMapName}/${templatePath}.`);
  return text;
}

function referencedValue(reference, template, { name, namespace }, assignments) {
  const [, field, key] = /^\$\{trialSpec\.(\w+)(?:\[(.+)\])?\}$/.exec(reference) ?? [];
  const fields = {
    Name: name,
    Namespace: namespace,
    Kind: template.kind,
    APIVersion: template.apiVersion,
    Labels: template.metadata?.labels?.[key],
    Annotations: template.metadata?.annotations?.[key],
  };
  const value = field ? fields[field] : assignments[reference];
  if (value === undefined) throw new Error(`Nothing gives a value to ${reference}.`);
  return String(value);
}

function runSpecOf(trialTemplate, identity, assignments, configMaps) {
  const parse = trialTemplate.trialSpec ? JSON.parse : load;
  let text = templateText(trialTemplate, configMaps);
  const template = parse(text);
  for (const { name, reference } of trialTemplate.trialParameters ?? []) {
    const value = referencedValue(reference, template, identity, assignments);
    // As text and unescaped: a value with a double quote breaks an inline template in Katib too.
    text = text.replaceAll(`\${trialParameters.${name}}`, () => value);
  }
  const runSpec = parse(text);
  return { ...runSpec, metadata: { ...runSpec.metadata, ...identity } };
}

/** Some value for each parameter that an Experiment's template refers to. */
export function sampleAssignments({ spec }) {
  const references = (spec.trialTemplate.trialParameters ?? []).map(({ reference }) => reference);
  return Object.fromEntries(
    references
      .filter((reference) => !reference.startsWith('${trialSpec.'))
      .map((reference) => {
        const space = spec.parameters?.find(({ name }) => name === reference)?.feasibleSpace;
        return [reference, String(space?.list?.[0] ?? space?.min ?? 1)];
      }),
  );
}

/**
 * The Trial that Katib would create. `assignments` maps a search parameter's name to its value (a
 * list of `{name, value}` works too), and `configMaps` are the objects a template may live in.
 */
export function trialOf(experiment, options) {
  const { name, earlyStoppingRules, configMaps = [] } = options;
  const given = options.assignments ?? sampleAssignments(experiment);
  const assignments = Array.isArray(given)
    ? Object.fromEntries(given.map((assignment) => [assignment.name, assignment.value]))
    : given;
  const { metadata, spec } = structuredClone(experiment);
  const identity = { name, namespace: metadata.namespace ?? 'default' };
  const primaryPodLabels = primaryPodLabelsOf(spec.trialTemplate);
  return {
    apiVersion: 'kubeflow.org/v1beta1',
    kind: 'Trial',
    metadata: { ...identity, labels: { ...metadata.labels, [EXPERIMENT_LABEL]: metadata.name } },
    spec: {
      objective: spec.objective,
      parameterAssignments: Object.entries(assignments).map(([name, value]) => ({ name, value })),
      metricsCollector: defaultedCollector(spec.metricsCollectorSpec),
      primaryContainerName: spec.trialTemplate.primaryContainerName,
      ...(primaryPodLabels && { primaryPodLabels }),
      ...(earlyStoppingRules && { earlyStoppingRules }),
      runSpec: runSpecOf(spec.trialTemplate, identity, assignments, configMaps),
    },
  };
}

/** A Trial's observation, from the database's rows for it: `[name, value]` each. None without rows. */
export function observationOf(rows) {
  if (rows.length === 0) return undefined;
  const metrics = [...new Set(rows.map(([name]) => name))].map((name) => {
    const values = rows.filter((row) => row[0] === name && !isNaN(row[1])).map((row) => row[1]);
    values.sort((a, b) => a - b);
    return { name, min: values[0] ?? 'unavailable', max: values.at(-1) ?? 'unavailable' };
  });
  return { metrics };
}

/**
 * The condition that a Trial ends in, if it ends now that its job has succeeded. Katib waits for a
 * collector that it added, for ever if need be. Under `Push` it looks only once.
 */
export function conditionAfterSuccess({ spec }, observation) {
  if (!observation && spec.metricsCollector.collector.kind !== 'Push') return undefined;
  const objective = observation?.metrics.find(
    ({ name }) => name === spec.objective.objectiveMetricName,
  );
  return objective && objective.max !== 'unavailable' ? 'Succeeded' : 'MetricsUnavailable';
}
