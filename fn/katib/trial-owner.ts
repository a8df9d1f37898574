import type { Inventory } from '../inventory/inventory';
import { KATIB_EXPERIMENT } from './labels';
import type { Resource } from '../krm/resource';
import { isAbsent, type Json, listAt, type Path, stringAt, valueAt } from '../text/json';
import { collectorKindOf } from './defaults';
import { parameterValues, type SampleValuesOf } from './parameters';

/**
 * An Experiment or a Trial, as the owner of a trial template. The two kinds have the same settings
 * in different fields, and this gives one view of both.
 */
export interface TrialOwner {
  resource: Resource;
  isTrial: boolean;
  /** The resource itself, or a Trial's Experiment if that is in the input. */
  experiment: Resource | undefined;
  /** The path of the map that holds `primaryContainerName` and `primaryPodLabels`. */
  optionsPath: Path;
  primaryContainer: string | undefined;
  objective: Json | undefined;
  /** The path of an Experiment's `metricsCollectorSpec`, or of a Trial's `metricsCollector`. */
  collectorPath: Path;
  /** The value at `collectorPath`. */
  collectorSpec: Json | undefined;
  collectorKind: string;
  /** Whether the trials use early stopping. */
  stopsEarly: boolean;
  /** Gives sample values of a trial parameter. */
  sampleValuesOf: SampleValuesOf;
}

/** Reads an Experiment or a Trial as a TrialOwner, once in a run. */
export function ownerOf(resource: Resource, inventory: Inventory): TrialOwner {
  return inventory.cached(resource, () => readOwner(resource, inventory));
}

function readOwner(resource: Resource, inventory: Inventory): TrialOwner {
  const isTrial = resource.kind === 'Trial';
  const spec = valueAt(resource.source, 'spec');
  const optionsPath = isTrial ? ['spec'] : ['spec', 'trialTemplate'];
  const collectorPath = ['spec', isTrial ? 'metricsCollector' : 'metricsCollectorSpec'];
  const collectorSpec = valueAt(resource.source, ...collectorPath);
  return {
    resource,
    isTrial,
    experiment: isTrial ? experimentOf(resource, inventory) : resource,
    optionsPath,
    primaryContainer: stringAt(resource.source, ...optionsPath, 'primaryContainerName'),
    objective: valueAt(spec, 'objective'),
    collectorPath,
    collectorSpec,
    collectorKind: collectorKindOf(collectorSpec),
    stopsEarly: isTrial
      ? listAt(spec, 'earlyStoppingRules').length > 0
      : !isAbsent(valueAt(spec, 'earlyStopping')),
    sampleValuesOf: parameterValues(spec),
  };
}

function experimentOf(trial: Resource, inventory: Inventory): Resource | undefined {
  const name = stringAt(trial.source, 'metadata', 'labels', KATIB_EXPERIMENT) ?? '';
  return inventory
    .named('kubeflow.org', 'Experiment', name)
    .find(({ namespace }) => namespace === trial.namespace);
}

/** The name that Katib gives an Experiment's suggestion service and its volume claim. */
export function suggestionName({ experiment }: TrialOwner): string | undefined {
  const algorithm = stringAt(experiment?.source, 'spec', 'algorithm', 'algorithmName');
  return experiment?.name && algorithm ? `${experiment.name}-${algorithm}` : undefined;
}

/** Where trials mount the suggestion's volume, for algorithms that pass checkpoints from trial to trial. */
export function suggestionFolder({ experiment }: TrialOwner): string | undefined {
  const settings = listAt(experiment?.source, 'spec', 'algorithm', 'algorithmSettings');
  const setting = settings.find((item) => valueAt(item, 'name') === 'suggestion_trial_dir');
  return stringAt(setting, 'value');
}
