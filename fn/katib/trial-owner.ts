import type { Inventory } from '../inventory/inventory';
import { KATIB_EXPERIMENT } from './labels';
import type { Resource } from '../krm/resource';
import { at, isAbsent, type Json, listAt, type Path, stringAt } from '../text/json';
import { collectorKindOf } from './defaults';
import { parameterValues, type ValuesOf } from './parameters';

/** An Experiment or a Trial, as the owner of a trial template. The two spell the same things differently. */
export interface TrialOwner {
  resource: Resource;
  isTrial: boolean;
  /** The resource itself, or a Trial's Experiment if that is in the input. */
  experiment: Resource | undefined;
  /** The map that holds `primaryContainerName` and `primaryPodLabels`. */
  optionsPath: Path;
  primaryContainer: string | undefined;
  objective: Json | undefined;
  collectorPath: Path;
  collectorSpec: Json | undefined;
  collectorKind: string;
  stopsEarly: boolean;
  valuesOf: ValuesOf;
}

export function ownerOf(resource: Resource, inventory: Inventory): TrialOwner {
  return inventory.once(resource, () => readOwner(resource, inventory));
}

function readOwner(resource: Resource, inventory: Inventory): TrialOwner {
  const isTrial = resource.kind === 'Trial';
  const spec = at(resource.source, 'spec');
  const optionsPath = isTrial ? ['spec'] : ['spec', 'trialTemplate'];
  const collectorPath = ['spec', isTrial ? 'metricsCollector' : 'metricsCollectorSpec'];
  const collectorSpec = at(resource.source, ...collectorPath);
  return {
    resource,
    isTrial,
    experiment: isTrial ? experimentOf(resource, inventory) : resource,
    optionsPath,
    primaryContainer: stringAt(resource.source, ...optionsPath, 'primaryContainerName'),
    objective: at(spec, 'objective'),
    collectorPath,
    collectorSpec,
    collectorKind: collectorKindOf(collectorSpec),
    stopsEarly: isTrial
      ? listAt(spec, 'earlyStoppingRules').length > 0
      : !isAbsent(at(spec, 'earlyStopping')),
    valuesOf: parameterValues(spec),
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

/** Where trials mount the suggestion's volume, for algorithms that hand on checkpoints. */
export function suggestionFolder({ experiment }: TrialOwner): string | undefined {
  const settings = listAt(experiment?.source, 'spec', 'algorithm', 'algorithmSettings');
  const setting = settings.find((item) => at(item, 'name') === 'suggestion_trial_dir');
  return stringAt(setting, 'value');
}
