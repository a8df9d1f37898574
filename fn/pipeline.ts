/** The two ways in and out: a stream of manifests, and a ResourceList. */
import { configAmong, configOfFunction, lastingRehydration, loadConfig } from './config/load';
import { withPolicy } from './config/policy';
import type { Setting } from './config/settings';
import { fail, type Finding, findingOf, hasErrors } from './findings/finding';
import { type Tiers, tiersOf } from './krm/order';
import { withMargins, writeManifests, type Written } from './krm/output';
import { ResourceList } from './krm/resource-list';
import { resultOf } from './krm/results';
import type { StoredResource } from './krm/stored-resource';
import { type Input, objectsIn, readStream } from './krm/stream';
import type { Run } from './plan';
import { previewStream } from './preview/documents';
import { hydrate, type Outcome, revert, type Surroundings } from './stages';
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

/** The stages under a config, and what they and the reading found, as the config wants it shown. */
function runOn(resources: readonly StoredResource[], options: StreamOptions): Outcome {
  const { config: object, settings = [], ofSearch = [] } = options;
  const config = loadConfig(object, settings);
  const isConfigured = object !== undefined || settings.length > 0;
  const given = { ...options, context: objectsIn(options.context ?? []), isConfigured };
  const outcome = (config.revert ? revert : hydrate)(resources, config, given);
  const findings = [...ofSearch, ...lastingRehydration(object), ...outcome.findings];
  return { ...outcome, findings: withPolicy(findings, config, resources) };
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
    if (!options.allowEmpty && !resources.some(({ isLocal }) => options.keepLocal ?? !isLocal)) {
      const what = resources.length > 0 ? 'only local configuration' : 'no Kubernetes objects';
      const file = inputs.length === 1 ? inputs[0]?.name : undefined;
      fail('empty-input', { file }, { problem: `The input has ${what}` });
    }
    const { findings, patchOf, run } = runOn(resources, {
      ...options,
      config: options.config ?? configAmong(resources),
      ofSearch: [...(options.ofSearch ?? []), ...ofReading],
    });
    if (hasErrors(findings)) return { written: [], findings };
    const tier = tiersOf(resources);
    const dropLocal = !options.keepLocal && !options.inPlace;
    const sortsList = () => !options.inPlace;
    const written = writeManifests(manifests, { tier, patchOf, dropLocal, sortsList });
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
    const { texts, findings } = hydrateItems(list);
    const output = list.write(
      texts ?? list.manifests.map(({ yaml }) => yaml.text),
      findings.map(resultOf),
    );
    return { output: input.text.startsWith(BOM) ? BOM + output : output, findings };
  } catch (error) {
    return { output: '', findings: [findingOf(error)] };
  }
}

function hydrateItems(list: ResourceList): { texts?: string[]; findings: Finding[] } {
  const { manifests, functionConfig } = list;
  try {
    const resources = manifests.flatMap((manifest) => manifest.resources);
    const { findings, patchOf } = runOn(resources, configOfFunction(functionConfig, resources));
    if (hasErrors(findings)) return { findings };
    const written = writeManifests(manifests, {
      tier: tiersOf(resources),
      patchOf,
      dropLocal: false,
      sortsList: ({ root }) => root.length === 0,
    });
    return { texts: written.map(({ text }) => text), findings };
  } catch (error) {
    return { findings: [findingOf(error)] };
  }
}
