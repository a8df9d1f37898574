/**
 * A whole run, from text to text: it reads the input, loads the config, calls the stages (stages.ts)
 * and writes the output. The commands give a stream of manifests to `runOnStream`, and kpt and
 * kustomize give a ResourceList to `runOnResourceList`. Both return errors as findings, and never throw.
 */
import type { Config } from './config/config';
import {
  chooseFunctionConfig,
  findConfigObject,
  findRehydrateInConfig,
  loadConfig,
} from './config/load';
import { findingsToShow } from './config/shown-findings';
import type { Setting } from './config/settings';
import { fail, type Finding, findingFromError, hasErrors } from './findings/finding';
import type { Manifest } from './krm/manifest';
import { createTierRanker, type TierRanker } from './krm/order';
import { withMargins, writeManifests, type Written } from './krm/output';
import { ResourceList } from './krm/resource-list';
import { resultOf } from './krm/results';
import type { StoredResource } from './krm/stored-resource';
import { type Input, objectsIn, readStream } from './krm/stream';
import type { Run } from './plan';
import {
  NO_POLICY_CHANGES,
  type PolicyChanges,
  policyChangesOnRender,
  policyChangesOnRevert,
} from './policy/delivery';
import { toYamlStream } from './policy/objects';
import { formatPreviews } from './preview/documents';
import { hydrate, type Outcome, revert, type StageOptions } from './stages';
import { BOM } from './text/read/encoding';
import { withStreamMarkers } from './text/read/split';

export interface StreamOptions extends Omit<StageOptions, 'context'> {
  /** Objects to read, and never print or change. */
  context?: readonly Input[];
  /** The config. By default it is the KatibHydrate object in the input, if there is one. */
  config?: StoredResource | undefined;
  /** Settings that override the config. */
  settings?: readonly Setting[];
  /** Print local-config objects too, for a caller that is one step in a longer build. */
  keepLocal?: boolean;
  /** The output is to replace the input files, so local config stays and no List is sorted. */
  inPlace?: boolean;
  /** Accept a run that has no object to print. */
  allowEmpty?: boolean;
  /** What the caller found while it gathered the inputs. These are shown with the run's own findings. */
  inputFindings?: readonly Finding[];
}

export interface StreamRun {
  /** The output, in the order in which it should be applied. It is empty if there is an error. */
  written: Written[];
  /** Gives each object's place in that order. It is missing if there is an error. */
  tier?: TierRanker;
  run?: Run | undefined;
  findings: Finding[];
}

export interface TextResult {
  output: string;
  findings: Finding[];
}

interface OutcomeWithPolicy extends Outcome, Pick<PolicyChanges, 'added' | 'removed'> {}

/** Stands in for a file name on the admission policy's objects, which a run adds to the output. */
export const ADDED_POLICY_FILE = '<admissionPolicy>';

/** Hydrates a stream of manifests, or reverts it if the config says so. */
export function runOnStream(inputs: readonly Input[], options: StreamOptions = {}): StreamRun {
  try {
    const { manifests, findings: readFindings } = readStream(inputs);
    // Other commands parse only the documents that they need, but `check` parses them all.
    const parseErrors = options.isCheck
      ? manifests.flatMap((manifest) => manifest.findParseErrors())
      : [];
    if (parseErrors.length > 0) return { written: [], findings: parseErrors };

    const resources = manifests.flatMap((manifest) => manifest.resources);
    const configObject = options.config ?? findConfigObject(resources);
    const config = loadConfig(configObject, options.settings);
    const hasOutput =
      config.admissionPolicy !== null ||
      resources.some(({ isLocal }) => options.keepLocal ?? !isLocal);
    if (!hasOutput && !options.allowEmpty) refuseEmptyInput(inputs, resources);

    const outcome = runStages(resources, config, {
      ...options,
      config: configObject,
      inputFindings: [...(options.inputFindings ?? []), ...readFindings],
    });
    const { findings, run } = outcome;
    if (hasErrors(findings)) return { written: [], findings };

    const tier = createTierRanker(resources);
    return { written: writeStream(manifests, outcome, tier, options), tier, run, findings };
  } catch (error) {
    return { written: [], findings: [findingFromError(error)] };
  }
}

function refuseEmptyInput(inputs: readonly Input[], resources: readonly StoredResource[]): never {
  const what = resources.length > 0 ? 'only local configuration' : 'no Kubernetes objects';
  const file = inputs.length === 1 ? inputs[0]?.name : undefined;
  return fail('empty-input', { file }, { problem: `The input has ${what}` });
}

/**
 * Hydrates or reverts the objects, and adds, updates or removes the admission policy. The findings
 * are returned as the config wants them shown.
 */
function runStages(
  resources: readonly StoredResource[],
  config: Config,
  options: StreamOptions,
): OutcomeWithPolicy {
  const { config: configObject, settings = [], inputFindings = [], force = false } = options;
  const stageOptions = { ...options, context: objectsIn(options.context ?? []) };

  let outcome: Outcome;
  let policy: PolicyChanges;
  if (config.revert) {
    outcome = revert(resources, config, stageOptions);
    policy = policyChangesOnRevert(resources, config, force, outcome.leftHydrated ?? []);
  } else {
    // A later step in a pipe has no config, and must not remove the policy that the first step added.
    const decidesOnPolicy =
      configObject !== undefined || settings.some(({ key }) => key === 'admissionPolicy');
    policy = decidesOnPolicy ? policyChangesOnRender(resources, config, force) : NO_POLICY_CHANGES;
    // The stages must not count on a policy that this run removes.
    const remaining = resources.filter((resource) => !policy.removed.has(resource));
    const isConfigured = configObject !== undefined || settings.length > 0;
    outcome = hydrate(remaining, config, { ...stageOptions, isConfigured });
  }

  const { added, updated, removed } = policy;
  const findings = [...inputFindings, ...findRehydrateInConfig(configObject), ...outcome.findings];
  const patchOf = (resource: StoredResource) => {
    if (removed.has(resource)) return [];
    return [...outcome.patchOf(resource), ...(updated.get(resource) ?? [])];
  };
  return {
    ...outcome,
    findings: findingsToShow(findings, config, resources),
    patchOf,
    added,
    removed,
  };
}

function writeStream(
  manifests: readonly Manifest[],
  { patchOf, added, removed }: OutcomeWithPolicy,
  tier: TierRanker,
  { keepLocal, inPlace }: StreamOptions,
): Written[] {
  const dropsLocal = !keepLocal && !inPlace;
  const addedManifests = readStream([
    { name: ADDED_POLICY_FILE, text: toYamlStream(added) },
  ]).manifests;
  const written = writeManifests([...manifests, ...addedManifests], {
    tier,
    patchOf,
    isDropped: (resource) => removed.has(resource) || (dropsLocal && resource.isLocal),
    sortsList: () => !inPlace,
  });
  if (!inPlace) return written;

  // A manifest that is dropped gets an empty text, which takes it out of its file.
  const remaining = new Set(written.map(({ manifest }) => manifest));
  const dropped = manifests.filter((manifest) => !remaining.has(manifest));
  return [...written, ...dropped.map((manifest) => ({ manifest, text: '' }))];
}

/**
 * Gives the pieces of text that, printed one after another, are the output stream. The stream starts
 * with a byte order mark if there is a single input and that input has one.
 */
export function outputParts(written: readonly Written[], inputs: readonly Input[]): string[] {
  const keepsBom = written.length > 0 && inputs.length === 1 && inputs[0]?.text.startsWith(BOM);
  return [keepsBom ? BOM : '', ...withStreamMarkers(written.map(withMargins))];
}

/** Gives the jobs that Katib would make of the hydrated Experiments, with these values for search parameters. */
export function previewOnStream(
  inputs: readonly Input[],
  options: StreamOptions,
  parameterValues: ReadonlyMap<string, string>,
): TextResult {
  // A preview is never applied, so it cannot harm a live Experiment. Passing an empty output folder
  // silences the finding that asks the user to say which Experiments are live.
  const { run, findings } = runOnStream(inputs, { ...options, output: [] });
  if (!run) return { output: '', findings };
  try {
    const output = formatPreviews(run.inventory, run.config, parameterValues, options.allowEmpty);
    return { output, findings };
  } catch (error) {
    return { output: '', findings: [findingFromError(error)] };
  }
}

/** The KRM function. On an error the items come back unchanged, or the output is empty if they could not be read. */
export function runOnResourceList(input: Input): TextResult {
  try {
    const list = new ResourceList(input);
    const { output, findings } = runOnItems(list, input.name);
    return { output: input.text.startsWith(BOM) ? BOM + output : output, findings };
  } catch (error) {
    return { output: '', findings: [findingFromError(error)] };
  }
}

function runOnItems(list: ResourceList, inputName: string): TextResult {
  const withItemsUnchanged = (findings: Finding[]) => {
    const texts = list.manifests.map(({ yaml }) => yaml.text);
    return { output: list.write(texts, findings.map(resultOf)), findings };
  };
  try {
    const options = chooseFunctionConfig(list.functionConfig, list.resources);
    const config = loadConfig(options.config, options.settings);
    const { findings, patchOf, added, removed } = runStages(list.resources, config, options);
    if (hasErrors(findings)) return withItemsUnchanged(findings);
    const results = findings.map(resultOf);
    const output = list.write(writeItems(list, patchOf, removed), results);
    if (added.length === 0) return { output, findings };

    // Add the policy's objects, and read the list once more to sort them into place.
    const text = new ResourceList({ name: inputName, text: output }).withMoreItems(added);
    const listWithPolicy = new ResourceList({ name: inputName, text });
    return { output: listWithPolicy.write(writeItems(listWithPolicy), results), findings };
  } catch (error) {
    return withItemsUnchanged([findingFromError(error)]);
  }
}

/** Gives the patched text of each item, in the order in which the items should be applied. */
function writeItems(
  { manifests, resources }: ResourceList,
  patchOf: Outcome['patchOf'] = () => [],
  removed: ReadonlySet<StoredResource> = new Set(),
): string[] {
  const written = writeManifests(manifests, {
    tier: createTierRanker(resources),
    patchOf,
    isDropped: (resource) => removed.has(resource),
    // Sort the ResourceList's own items, but not within an item that is a List: kpt writes that back to its file.
    sortsList: ({ root }) => root.length === 0,
  });
  return written.map(({ text }) => text);
}
