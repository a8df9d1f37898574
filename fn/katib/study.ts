import type { Inventory } from '../inventory/inventory';
import { KATIB_EXPERIMENT } from '../inventory/labels';
import type { Resource } from '../krm/resource';
import {
  asText,
  at,
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  stringAt,
} from '../text/json';
import { collectorKindOf, templateField } from './defaults';
import { parameterValues, type ValuesOf } from './parameters';

/** What an Experiment or a Trial asks of its pods. The two spell the same things differently. */
export interface Study {
  resource: Resource;
  isTrial: boolean;
  /** The resource itself, or a Trial's Experiment if that is in the input. */
  experiment: Resource | undefined;
  /** The map that holds `primaryContainerName` and `primaryPodLabels`. */
  settingsPath: Path;
  primaryContainer: string | undefined;
  primaryPodLabels: JsonMap;
  objective: Json | undefined;
  collectorPath: Path;
  collectorSpec: Json | undefined;
  collectorKind: string;
  stopsEarly: boolean;
  /** As the collector's flag takes them. Only a Trial has them; an Experiment's are made at run time. */
  stopRules: string[];
  valuesOf: ValuesOf;
}

export function studyOf(resource: Resource, inventory: Inventory): Study {
  const isTrial = resource.kind === 'Trial';
  const spec = at(resource.source, 'spec');
  const settingsPath = isTrial ? ['spec'] : ['spec', 'trialTemplate'];
  const settings = at(resource.source, ...settingsPath);
  const collectorPath = ['spec', isTrial ? 'metricsCollector' : 'metricsCollectorSpec'];
  const collectorSpec = at(resource.source, ...collectorPath);
  const stopRules = listAt(spec, 'earlyStoppingRules').map((rule) =>
    [at(rule, 'name'), at(rule, 'value'), at(rule, 'comparison'), at(rule, 'startStep') ?? 0]
      .map(asText)
      .join(';'),
  );
  return {
    resource,
    isTrial,
    experiment: isTrial ? experimentOf(resource, inventory) : resource,
    settingsPath,
    primaryContainer: stringAt(settings, 'primaryContainerName'),
    primaryPodLabels: mapAt(templateField(settings, 'primaryPodLabels')),
    objective: at(spec, 'objective'),
    collectorPath,
    collectorSpec,
    collectorKind: collectorKindOf(collectorSpec),
    stopsEarly: isTrial ? stopRules.length > 0 : !isAbsent(at(spec, 'earlyStopping')),
    stopRules,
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
export function suggestionName({ experiment }: Study): string | undefined {
  const algorithm = stringAt(experiment?.source, 'spec', 'algorithm', 'algorithmName');
  return experiment?.name && algorithm ? `${experiment.name}-${algorithm}` : undefined;
}

/** Where trials mount the suggestion's volume, for algorithms that hand on checkpoints. */
export function suggestionFolder({ experiment }: Study): string | undefined {
  const settings = listAt(experiment?.source, 'spec', 'algorithm', 'algorithmSettings');
  return stringAt(
    settings.find((setting) => at(setting, 'name') === 'suggestion_trial_dir'),
    'value',
  );
}
