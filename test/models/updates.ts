/** A model of what Katib's webhooks store of an Experiment, and which updates they refuse. */
import { isDeepStrictEqual } from 'node:util';

const COUNTS = ['parallelTrialCount', 'maxTrialCount', 'maxFailedTrialCount'];
const SPEC_FIELDS = [
  ...COUNTS,
  ...['parameters', 'objective', 'algorithm', 'earlyStopping', 'trialTemplate'],
  ...['metricsCollectorSpec', 'nasConfig', 'resumePolicy'],
];
const condition = (type) => `status.conditions.#(type=="${type}")#|#(status=="True")#`;

/** As the API server prints it: keys in order, and no null, which `kubectl apply` leaves out. */
function sorted(value) {
  if (Array.isArray(value)) return value.map(sorted);
  if (typeof value !== 'object') return value;
  const keys = Object.keys(value).filter((key) => (value[key] ?? null) !== null);
  return Object.fromEntries(keys.sort().map((key) => [key, sorted(value[key])]));
}

/** It knows Jobs alone, and of Go's types only what the tests vary. */
function defaulted(given) {
  const known = Object.entries(sorted(given)).filter(([key]) => SPEC_FIELDS.includes(key));
  const spec = { parallelTrialCount: 3, resumePolicy: 'Never', ...Object.fromEntries(known) };
  const { objective, trialTemplate, parameters } = spec;
  if (!objective.additionalMetricNames?.length) delete objective.additionalMetricNames;
  objective.metricStrategies ??= [
    { name: objective.objectiveMetricName, value: objective.type.slice(0, 3) },
  ];
  for (const { feasibleSpace } of parameters) feasibleSpace.distribution ??= 'uniform';
  if (!trialTemplate.retain) delete trialTemplate.retain;
  trialTemplate.successCondition ??= condition('Complete');
  trialTemplate.failureCondition ??= condition('Failed');
  spec.metricsCollectorSpec ??= { collector: { kind: 'StdOut' } };
  const limits = spec.metricsCollectorSpec.collector.customCollector?.resources?.limits;
  if (limits?.cpu < 1) limits.cpu = `${limits.cpu * 1000}m`;
  return sorted(spec);
}

function refusalOf({ spec: old, status }, spec) {
  if (isDeepStrictEqual(old, spec)) return '';
  const success = status?.conditions.find(({ type }) => type === 'Succeeded');
  if (success && (success.reason !== 'ExperimentMaxTrialsReached' || old.resumePolicy === 'Never'))
    return 'it cannot be restarted';
  if (spec.maxTrialCount <= (status?.trials ?? 0)) return 'it has that many trials';
  const frozen = (of) => Object.entries(of).filter(([key]) => !COUNTS.includes(key));
  return isDeepStrictEqual(frozen(old), frozen(spec)) ? '' : 'only the counts are editable';
}

export class ExperimentStore {
  private readonly stored = new Map();

  /** Why Katib refuses it; empty if it does not. */
  apply(experiment, { dryRun = false } = {}) {
    const old = this.stored.get(experiment.metadata.name);
    const spec = defaulted(experiment.spec);
    const refusal = old ? refusalOf(old, spec) : '';
    if (!refusal && !dryRun)
      this.stored.set(experiment.metadata.name, { ...experiment, spec, status: old?.status });
    return refusal;
  }

  /** `type` is Running, with a first trial, or Succeeded, with all of them. */
  advance(name, type) {
    const experiment = this.stored.get(name);
    const [reason, trials] =
      type === 'Running'
        ? ['ExperimentRunning', 1]
        : ['ExperimentMaxTrialsReached', experiment.spec.maxTrialCount];
    experiment.status = { trials, conditions: [{ type, status: 'True', reason }] };
  }

  list() {
    return sorted({ apiVersion: 'v1', kind: 'List', items: [...this.stored.values()] });
  }
}
