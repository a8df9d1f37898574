/** What Katib admits, and its suggestion service then refuses. */
import { finding, type Flaw } from '../../findings/finding';
import { didYouMean } from '../../findings/suggestion';
import type { Inventory } from '../../inventory/inventory';
import { ALGORITHM_LISTS, listedEntry, type RuntimeList } from '../../katib/katib-config';
import { metadataReference } from '../../katib/parameters';
import { asText, at, type JsonMap, listAt, stringAt } from '../../text/json';
import type { Rule } from '../admission/rule';
import { spaceFlaw } from './search-space';
import { type Algorithm, SERVICES } from './services';
import { ofEachParameter } from './space-rules';

export const suggestions: Rule = function* ({ experiment, spec, inventory }) {
  for (const [field, list] of ALGORITHM_LISTS) {
    const algorithm = stringAt(spec, field, 'algorithmName') ?? '';
    const rules = rulesOf(algorithm, list, inventory);
    if (!rules) continue;
    const refusals = flaws(spec, field, rules);
    for (const [path, problem] of refusals)
      yield finding('suggestion-refused', experiment.place(['spec', ...path]), {
        algorithm,
        problem,
      });
    if (refusals.length > 0) continue;
    const problem = rules.shortfall?.(spec, new Map(settingsIn(spec, field)));
    if (problem !== undefined)
      yield finding('hyperband-stops-short', experiment.place(['spec', 'maxTrialCount']), {
        problem,
      });
  }
};

/** katib-config says which service runs an algorithm. Nothing is known of one that is not Katib's. */
function rulesOf(algorithm: string, list: RuntimeList, inventory: Inventory) {
  const image = stringAt(listedEntry(inventory, list, algorithm), 'image');
  const name = image && /(?:suggestion|earlystopping)-(\w+)(?:[:@][^/]*)?$/.exec(image)?.[1];
  const service = Object.entries(SERVICES).find(
    ([key, algorithms]) =>
      (image === undefined || key === name) && Object.hasOwn(algorithms, algorithm),
  );
  return service?.[1][algorithm];
}

function settingsIn(spec: JsonMap, field: string) {
  return listAt(spec, field, 'algorithmSettings').map(
    (setting) => [asText(at(setting, 'name')), asText(at(setting, 'value'))] as const,
  );
}

/** The rules that rest on settings and parameters are asked only once those are sound. */
function flaws(spec: JsonMap, field: string, rules: Algorithm): Flaw[] {
  const given = settingsIn(spec, field);
  const settings = new Map(given);
  const path = [field, 'algorithmSettings'];
  const found = given.flatMap(([name, value], index): Flaw[] => {
    if (!Object.hasOwn(rules.settings, name)) {
      const hint = didYouMean(name, Object.keys(rules.settings));
      return rules.isLenient ? [] : [[[...path, index], `it has no setting ${name}${hint}`]];
    }
    const [words, test] = rules.settings[name] ?? [];
    return test?.(value) ? [] : [[[...path, index, 'value'], `${name} has to be ${words ?? ''}`]];
  });
  const missing = rules.required?.filter((name) => !settings.has(name)) ?? [];
  if (missing.length > 0) found.push([path, `it needs the setting ${missing.join(' and ')}`]);
  if (field === 'algorithm')
    found.push(...(rules.assigns ? nasFlaws(spec, rules.assigns) : spaceFlaws(spec, rules)));
  return found.length > 0 ? found : (rules.more ?? []).flatMap((rule) => [...rule(spec, settings)]);
}

function* spaceFlaws(spec: JsonMap, { takesFractions }: Algorithm): Iterable<Flaw> {
  if (spec.nasConfig && !spec.parameters)
    yield [['nasConfig'], 'it searches parameters, not architectures'];
  yield* ofEachParameter((parameter) => spaceFlaw(parameter, takesFractions))(spec);
}

function* nasFlaws(spec: JsonMap, assigns: readonly string[]): Iterable<Flaw> {
  const references = listAt(spec, 'trialTemplate', 'trialParameters')
    .map((parameter) => asText(at(parameter, 'reference')))
    .filter((reference) => !metadataReference(reference));
  const problem = `trial parameters have to refer to ${assigns.join(', ')}`;
  if (spec.parameters && !spec.nasConfig)
    yield [['parameters'], 'it searches architectures, not parameters'];
  else if (references.sort().join() !== assigns.toSorted().join())
    yield [['trialTemplate', 'trialParameters'], problem];
}
