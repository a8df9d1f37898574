/** Experiments that Katib admits, and that their suggestion or early-stopping service then refuses. */
import { finding, type Flaw } from '../../findings/finding';
import { didYouMean } from '../../findings/did-you-mean';
import type { Inventory } from '../../inventory/inventory';
import { ALGORITHM_LISTS, listedEntry, type RuntimeList } from '../../katib/katib-config';
import { metadataReference } from '../../katib/parameters';
import { type JsonMap, listAt, scalarText, stringAt, valueAt } from '../../text/json';
import type { ExperimentRule } from '../experiment-rule';
import { whyNoValueCanBeDrawn } from './search-space';
import { type Algorithm, SERVICES } from './services';

type AlgorithmField = 'algorithm' | 'earlyStopping';

interface Setting {
  name: string;
  value: string;
}

/** Captures the service's name in one of Katib's images, such as `optuna` in `suggestion-optuna:v0.19.0`. */
const SERVICE_IMAGE = /(?:suggestion|earlystopping)-(\w+)(?:[:@][^/]*)?$/;

export const refusedBySuggestionService: ExperimentRule = function* ({
  experiment,
  spec,
  inventory,
}) {
  for (const [field, katibConfigList] of ALGORITHM_LISTS) {
    const name = stringAt(spec, field, 'algorithmName') ?? '';
    const algorithm = findAlgorithm(name, katibConfigList, inventory);
    if (!algorithm) continue;

    const flaws = findFlaws(spec, field, algorithm);
    for (const [path, problem] of flaws) {
      const place = experiment.place(['spec', ...path]);
      yield finding('suggestion-refused', place, { algorithm: name, problem });
    }
    if (flaws.length > 0) continue;

    const problem = algorithm.whyStopsShort?.(spec, readSettingsByName(spec, field));
    if (problem === undefined) continue;
    const place = experiment.place(['spec', 'maxTrialCount']);
    yield finding('hyperband-stops-short', place, { problem });
  }
};

/**
 * The image in katib-config says which service runs an algorithm. Without one, Katib's default service is
 * assumed. Undefined for an algorithm or an image that is not Katib's, since nothing is known of it.
 */
function findAlgorithm(
  name: string,
  list: RuntimeList,
  inventory: Inventory,
): Algorithm | undefined {
  const image = stringAt(listedEntry(inventory, list, name), 'image');
  const configuredService = SERVICE_IMAGE.exec(image ?? '')?.[1];
  for (const [service, algorithms] of Object.entries(SERVICES)) {
    if (image !== undefined && service !== configuredService) continue;
    if (Object.hasOwn(algorithms, name)) return algorithms[name];
  }
  return undefined;
}

function readSettings(spec: JsonMap, field: AlgorithmField): Setting[] {
  return listAt(spec, field, 'algorithmSettings').map((setting) => ({
    name: scalarText(valueAt(setting, 'name')),
    value: scalarText(valueAt(setting, 'value')),
  }));
}

function readSettingsByName(spec: JsonMap, field: AlgorithmField): Map<string, string> {
  return new Map(readSettings(spec, field).map(({ name, value }) => [name, value]));
}

/** The paths start inside `spec`. */
function findFlaws(spec: JsonMap, field: AlgorithmField, algorithm: Algorithm): Flaw[] {
  const flaws = [...findSettingFlaws(spec, field, algorithm)];
  if (field === 'algorithm') {
    if (algorithm.nasAssignments) flaws.push(...findNasFlaws(spec, algorithm.nasAssignments));
    else flaws.push(...findParameterFlaws(spec, algorithm));
  }
  if (flaws.length > 0) return flaws;

  // The algorithm's own rules rely on valid settings and parameters.
  const settings = readSettingsByName(spec, field);
  return (algorithm.rules ?? []).flatMap((rule) => [...rule(spec, settings)]);
}

function* findSettingFlaws(
  spec: JsonMap,
  field: AlgorithmField,
  algorithm: Algorithm,
): Iterable<Flaw> {
  const path = [field, 'algorithmSettings'];
  const settings = readSettings(spec, field);
  for (const [index, { name, value }] of settings.entries()) {
    const constraint = Object.hasOwn(algorithm.settings, name)
      ? algorithm.settings[name]
      : undefined;
    if (constraint) {
      if (!constraint.accepts(value)) {
        yield [[...path, index, 'value'], `${name} has to be ${constraint.description}`];
      }
    } else if (!algorithm.allowsOtherSettings) {
      const hint = didYouMean(name, Object.keys(algorithm.settings));
      yield [[...path, index], `it has no setting ${name}${hint}`];
    }
  }

  const givenNames = settings.map(({ name }) => name);
  const missing = algorithm.requiredSettings?.filter((name) => !givenNames.includes(name)) ?? [];
  if (missing.length > 0) yield [path, `it needs the setting ${missing.join(' and ')}`];
}

function* findParameterFlaws(spec: JsonMap, { takesFractions }: Algorithm): Iterable<Flaw> {
  if (spec.nasConfig && !spec.parameters) {
    yield [['nasConfig'], 'it searches parameters, not architectures'];
  }
  for (const [index, parameter] of listAt(spec, 'parameters').entries()) {
    const problem = whyNoValueCanBeDrawn(parameter, { takesFractions });
    if (problem !== undefined) yield [['parameters', index], problem];
  }
}

/** The trial parameters of a neural architecture search have to refer to exactly the names that it assigns. */
function* findNasFlaws(spec: JsonMap, assignments: readonly string[]): Iterable<Flaw> {
  if (spec.parameters && !spec.nasConfig) {
    yield [['parameters'], 'it searches architectures, not parameters'];
    return;
  }
  const references = listAt(spec, 'trialTemplate', 'trialParameters')
    .map((parameter) => scalarText(valueAt(parameter, 'reference')))
    .filter((reference) => !metadataReference(reference));
  if (references.toSorted().join() !== assignments.toSorted().join()) {
    const problem = `trial parameters have to refer to ${assignments.join(', ')}`;
    yield [['trialTemplate', 'trialParameters'], problem];
  }
}
