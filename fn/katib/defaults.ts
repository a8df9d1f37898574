/** What Katib's defaulting webhook fills in, as of v0.19.0. */
import type { Editor } from '../text/edit/editor';
import {
  isAbsent,
  isEmptyCollection,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  stringAt,
  valueAt,
} from '../text/json';

export const DEFAULT_LOG_FILE = '/var/log/katib/metrics.log';
export const DEFAULT_PARALLEL_TRIALS = 3;

/** The default `metricsCollectorSpec.source`, by the kind of collector. */
const SOURCE_DEFAULTS = new Map<string, JsonMap>([
  ['File', { fileSystemPath: { kind: 'File', path: DEFAULT_LOG_FILE, format: 'TEXT' } }],
  ['TensorFlowEvent', { fileSystemPath: { kind: 'Directory', path: '/var/log/katib/tfevent/' } }],
  ['PrometheusMetric', { httpGet: { path: '/metrics', port: 8080 } }],
]);

/** Whether Katib treats a field as left out. In Go, a null and an empty string, list or map look the same as no field. */
export function isUnset(value: Json | undefined): boolean {
  return isAbsent(value) || value === '' || isEmptyCollection(value);
}

export function collectorKindOf(collectorSpec: Json | undefined): string {
  return isAbsent(valueAt(collectorSpec, 'collector'))
    ? 'StdOut'
    : (stringAt(collectorSpec, 'collector', 'kind') ?? '');
}

/** A field of a collector's `source`, or its default for that kind of collector. */
export function collectorSourceField(
  collectorSpec: Json | undefined,
  ...path: Path
): Json | undefined {
  const given = valueAt(collectorSpec, 'source', ...path);
  return isUnset(given)
    ? valueAt(SOURCE_DEFAULTS.get(collectorKindOf(collectorSpec)), ...path)
    : given;
}

/**
 * Edits an Experiment as Katib's defaulting webhook would. `templateDefaults` has the fields of
 * `trialTemplate` whose defaults depend on the kind of job.
 */
export function fillDefaults(editor: Editor, spec: JsonMap, templateDefaults: JsonMap): void {
  const fill = (path: Path, fields: JsonMap) => {
    for (const [key, value] of Object.entries(fields)) {
      if (isUnset(valueAt(spec, ...path, key))) editor.set(['spec', ...path, key], value);
    }
  };
  const kind = collectorKindOf(spec.metricsCollectorSpec);
  fill([], { parallelTrialCount: DEFAULT_PARALLEL_TRIALS, resumePolicy: 'Never' });
  fill(['trialTemplate'], templateDefaults);
  if (kind === 'StdOut') fill(['metricsCollectorSpec', 'collector'], { kind });
  for (const [key, fields] of Object.entries(SOURCE_DEFAULTS.get(kind) ?? {})) {
    fill(['metricsCollectorSpec', 'source', key], mapAt(fields));
  }
  for (const [index, parameter] of listAt(spec, 'parameters').entries()) {
    if (isMap(parameter)) fill(['parameters', index, 'feasibleSpace'], { distribution: 'uniform' });
  }
  for (const strategy of missingStrategies(spec.objective)) {
    editor.append(['spec', 'objective', 'metricStrategies'], strategy);
  }
}

/**
 * The defaults of `trialTemplate` for a kind of job that Katib knows. `successType` is the type of the
 * status condition that such a job gets when it has succeeded.
 */
export function buildTemplateDefaults(successType: string, primaryPodLabels?: JsonMap): JsonMap {
  const condition = (type: string) => `status.conditions.#(type=="${type}")#|#(status=="True")#`;
  return {
    successCondition: condition(successType),
    failureCondition: condition('Failed'),
    ...(primaryPodLabels && { primaryPodLabels }),
  };
}

/** The entries that Katib would append to an objective's `metricStrategies`. */
function missingStrategies(objective: Json | undefined): JsonMap[] {
  const value = defaultStrategy(stringAt(objective, 'type'));
  const covered = listAt(objective, 'metricStrategies').map((strategy) =>
    valueAt(strategy, 'name'),
  );
  return metricNames(objective)
    .filter((name) => !covered.includes(name))
    .map((name) => ({ name, value }));
}

function defaultStrategy(objectiveType: string | undefined): string {
  if (objectiveType === 'minimize') return 'min';
  if (objectiveType === 'maximize') return 'max';
  return 'latest';
}

/** The name of the objective metric, and then those of the additional metrics. */
export function metricNames(objective: Json | undefined): string[] {
  const main = stringAt(objective, 'objectiveMetricName');
  return [main, ...listAt(objective, 'additionalMetricNames')].filter(
    (name) => typeof name === 'string',
  );
}
