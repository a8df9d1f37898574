/** The two ways in and out: a stream of manifests, and a ResourceList. */
import type { Config } from './config/config';
import { configAmong, configOfFunction, lastingRehydration, loadConfig } from './config/load';
import { shownFindings } from './config/shown-findings';
import type { Setting } from './config/settings';
import { fail, type Finding, findingOf, hasErrors } from './findings/finding';
import { type Tiers, tiersOf } from './krm/order';
import { withMargins, writeManifests, type Written } from './krm/output';
import { ResourceList } from './krm/resource-list';
import { resultOf } from './krm/results';
import type { StoredResource } from './krm/stored-resource';
import { type Input, objectsIn, readStream } from './krm/stream';
import type { Run } from './plan';
import { deliver, deliverOnRevert, NO_DELIVERY } from './policy/delivery';
import { streamOf } from './policy/objects';
import { previewStream } from './preview/documents';
import { hydrate, type Outcome, revert, type Surroundings } from './stages';
import type { JsonMap } from './text/json';
import { BOM } from './text/read/encoding';
import { streamParts } from './text/read/split';

export interface StreamOptions extends Omit<Surroundings, 'context'> {
  /** Objects to read, and never print or change. */
  context?: readonly Input[];
  /** Without one, the KatibHydrate object among the input is used, if there is one. */
  config?: StoredResource | undefined;
  settings?: readonly Setting[];
  /** Keep local-config objects, for a caller that is one step in a longer build. */
  keepLocal?: boolean;
  /** The texts are to replace their files, so nothing is left out of a List or moved within it. */
  inPlace?: boolean;
  allowEmpty?: boolean;
  /** What the caller found while it gathered the inputs. */
  ofSearch?: readonly Finding[];
}

/** In place of a file's name, for the objects that a run adds. */
export const ADDED_SOURCE = '<admissionPolicy>';

interface Delivered extends Outcome {
  added: JsonMap[];
  removed: ReadonlySet<StoredResource>;
}

/** The stages under a config, and what they and the reading found, as the config wants it shown. */
function runOn(
  resources: readonly StoredResource[],
  config: Config,
  options: StreamOptions,
): Delivered {
  const { config: object, settings = [], ofSearch = [], force = false } = options;
  const isConfigured = object !== undefined || settings.length > 0;
  const given = { ...options, context: objectsIn(options.context ?? []), isConfigured };
  // A later step in a pipe has no config, and must leave the policy that the first step added.
  const decidesOnPolicy =
    object !== undefined || settings.some(({ key }) => key === 'admissionPolicy');
  const planned =
    decidesOnPolicy && !config.revert ? deliver(resources, config, force) : NO_DELIVERY;
  const staying = resources.filter((resource) => !planned.removed.has(resource));
  const outcome = (config.revert ? revert : hydrate)(staying, config, given);
  const { added, updated, removed } = config.revert
    ? deliverOnRevert(resources, config, force, outcome.spared ?? [])
    : planned;
  const findings = [...ofSearch, ...lastingRehydration(object), ...outcome.findings];
  return {
    ...outcome,
    findings: shownFindings(findings, config, resources),
    patchOf: (resource) =>
      removed.has(resource) ? [] : [...outcome.patchOf(resource), ...(updated.get(resource) ?? [])],
    added,
    removed,
  };
}

export interface StreamRun {
  /** In the order of application; empty if there is an error. */
  written: Written[];
  tier?: Tiers;
  run?: Run | undefined;
  findings: Finding[];
}

export function runOnStream(inputs: readonly Input[], options: StreamOptions = {}): StreamRun {
  try {
    const { manifests, findings: ofReading } = readStream(inputs);
    // A check parses every document, needed or not.
    const broken = options.isCheck ? manifests.flatMap((manifest) => manifest.problems()) : [];
    if (broken.length > 0) return { written: [], findings: broken };
    const resources = manifests.flatMap((manifest) => manifest.resources);
    const object = options.config ?? configAmong(resources);
    const config = loadConfig(object, options.settings);
    const hasOutput =
      config.admissionPolicy !== null ||
      resources.some(({ isLocal }) => options.keepLocal ?? !isLocal);
    if (!options.allowEmpty && !hasOutput) {
      const what = resources.length > 0 ? 'only local configuration' : 'no Kubernetes objects';
      const file = inputs.length === 1 ? inputs[0]?.name : undefined;
      fail('empty-input', { file }, { problem: `The input has ${what}` });
    }
    const { findings, patchOf, run, added, removed } = runOn(resources, config, {
      ...options,
      config: object,
      ofSearch: [...(options.ofSearch ?? []), ...ofReading],
    });
    if (hasErrors(findings)) return { written: [], findings };
    const tier = tiersOf(resources);
    const dropsLocal = !options.keepLocal && !options.inPlace;
    const additions = readStream([{ name: ADDED_SOURCE, text: streamOf(added) }]).manifests;
    const written = writeManifests([...manifests, ...additions], {
      tier,
      patchOf,
      isDropped: (resource) => removed.has(resource) || (dropsLocal && resource.isLocal),
      sortsList: () => !options.inPlace,
    });
    const kept = new Set(written.map(({ manifest }) => manifest));
    const emptied = options.inPlace ? manifests.filter((manifest) => !kept.has(manifest)) : [];
    written.push(...emptied.map((manifest) => ({ manifest, text: '' })));
    return { written, tier, run, findings };
  } catch (error) {
    return { written: [], findings: [findingOf(error)] };
  }
}

/** The jobs that Katib would make of the hydrated Experiments, given values for some search parameters. */
export function previewOnStream(
  inputs: readonly Input[],
  options: StreamOptions,
  values: ReadonlyMap<string, string>,
): FunctionRun {
  // A preview is never applied, so it needs no memory to be safe.
  const { run, findings } = runOnStream(inputs, { ...options, output: [] });
  try {
    const output = run ? previewStream(run.inventory, run.config, values, options.allowEmpty) : '';
    return { output, findings };
  } catch (error) {
    return { output: '', findings: [findingOf(error)] };
  }
}

/** A byte order mark is kept where there is a single input, whose form the stream can follow. */
export function outputParts(written: readonly Written[], inputs: readonly Input[]): string[] {
  const keepsBom = written.length > 0 && inputs.length === 1 && inputs[0]?.text.startsWith(BOM);
  return [keepsBom ? BOM : '', ...streamParts(written.map(withMargins))];
}

export interface FunctionRun {
  output: string;
  findings: Finding[];
}

/** On an error the items come back unchanged, or nothing does if they could not be read. */
export function runOnResourceList(input: Input): FunctionRun {
  try {
    const list = new ResourceList(input);
    const { output, findings } = hydrateItems(list, input.name);
    return { output: input.text.startsWith(BOM) ? BOM + output : output, findings };
  } catch (error) {
    return { output: '', findings: [findingOf(error)] };
  }
}

function hydrateItems(list: ResourceList, name: string): FunctionRun {
  const unchanged = (findings: Finding[]) => {
    const texts = list.manifests.map(({ yaml }) => yaml.text);
    return { output: list.write(texts, findings.map(resultOf)), findings };
  };
  try {
    const options = configOfFunction(list.functionConfig, list.resources);
    const config = loadConfig(options.config, options.settings);
    const { findings, patchOf, added, removed } = runOn(list.resources, config, options);
    if (hasErrors(findings)) return unchanged(findings);
    const results = findings.map(resultOf);
    const output = list.write(itemsInOrder(list, patchOf, removed), results);
    if (added.length === 0) return { output, findings };
    const text = new ResourceList({ name, text: output }).withMoreItems(added);
    const longer = new ResourceList({ name, text });
    return { output: longer.write(itemsInOrder(longer), results), findings };
  } catch (error) {
    return unchanged([findingOf(error)]);
  }
}

function itemsInOrder(
  { manifests, resources }: ResourceList,
  patchOf: Outcome['patchOf'] = () => [],
  removed: ReadonlySet<StoredResource> = new Set(),
): string[] {
  const written = writeManifests(manifests, {
    tier: tiersOf(resources),
    patchOf,
    isDropped: (resource) => removed.has(resource),
    sortsList: ({ root }) => root.length === 0,
  });
  return written.map(({ text }) => text);
}
