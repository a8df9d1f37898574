/** The steps of a run, in order, and the two ways in: a stream of manifests and a ResourceList. */
import { CHECKS } from './checks';
import type { Check } from './checks/check';
import { refuseLeftovers } from './checks/leftovers';
import type { Config } from './config/config';
import { configAmong, loadConfig } from './config/load';
import { configOf, editionOf } from './config/object-config';
import { withPolicy } from './config/policy';
import type { Setting } from './config/settings';
import { fail, type Finding, findingOf, hasErrors } from './findings/finding';
import { Inventory } from './inventory/inventory';
import type { Manifest } from './krm/manifest';
import { withMargins, writeManifests, type Written } from './krm/output';
import type { Resource } from './krm/resource';
import { ResourceList } from './krm/resource-list';
import { resultOf } from './krm/results';
import { readStream, type Input } from './krm/stream';
import { planRun, type Run } from './plan';
import { BOM } from './text/read/encoding';
import { streamParts } from './text/read/split';
import { addDependencies } from './transforms/depends-on';
import { defaultExperiments } from './transforms/experiment-defaults';
import { configureKatib } from './transforms/katib-config';
import { labelNamespaces } from './transforms/namespaces';
import { addSyncWaves } from './transforms/sync-waves';
import type { Transform } from './transforms/transform';
import { hydrateTrials } from './transforms/trials';
import { optOutOfWebhooks } from './transforms/webhooks';
import { Recorder } from './undo/recorder';
import { restoreSource } from './undo/restore';

const TRANSFORMS: readonly Transform[] = [
  labelNamespaces,
  configureKatib,
  hydrateTrials,
  defaultExperiments,
  optOutOfWebhooks,
  addSyncWaves,
  addDependencies,
];

/** Undo, plan, transform, check. No text is written yet. */
function hydrate(
  manifests: readonly Manifest[],
  config: Config,
  moreChecks: readonly Check[] = [],
): Finding[] {
  const resources = manifests.flatMap((manifest) => manifest.resources);
  const inventory = config.revert ? undefined : new Inventory(resources);
  for (const resource of inventory ? inventory.active(inventory.resources) : resources) {
    restoreSource(resource);
    refuseLeftovers(resource);
  }
  if (!inventory) return [];

  const run = planRun(inventory, config);
  const findings = transform(run);
  return [...findings, ...[...CHECKS, ...moreChecks].flatMap((check) => [...check(run)])];
}

/** Applies each transform's patches, and leaves on each object the record of how to undo them. */
function transform(run: Run): Finding[] {
  const findings: Finding[] = [];
  const recorders = new Map<Resource, Recorder>();
  for (const next of TRANSFORMS) {
    for (const result of [...next(run)]) {
      if ('code' in result) {
        findings.push(result);
        continue;
      }
      const recorder = recorders.get(result.resource) ?? new Recorder(result.resource);
      recorders.set(result.resource, recorder);
      recorder.edit(result.edit);
    }
  }
  for (const [resource, recorder] of recorders)
    recorder.finish(editionOf(resource, configOf(resource, run.config)));
  return findings;
}

export interface StreamOptions {
  /** Without one, the KatibHydrate object among the input is used, if there is one. */
  config?: Resource | undefined;
  settings?: readonly Setting[];
  /** Keep local-config objects, for a caller that is one step in a longer build. */
  keepLocal?: boolean;
  /** Parse every document, needed or not. */
  parseAll?: boolean;
  moreChecks?: readonly Check[];
  allowEmpty?: boolean;
  /** What the caller found while it gathered the inputs. */
  ofSearch?: readonly Finding[];
}

export interface StreamRun {
  /** In the order of application; empty if there is an error. */
  written: Written[];
  findings: Finding[];
}

export function runOnStream(inputs: readonly Input[], options: StreamOptions = {}): StreamRun {
  try {
    const { manifests, findings: ofReading } = readStream(inputs);
    const broken = options.parseAll ? manifests.flatMap((manifest) => manifest.problems()) : [];
    if (broken.length > 0) return { written: [], findings: broken };
    const resources = manifests.flatMap((manifest) => manifest.resources);
    if (
      !options.allowEmpty &&
      !resources.some((resource) => options.keepLocal ?? !resource.isLocal)
    ) {
      const problem =
        resources.length > 0
          ? 'The input has only local configuration'
          : 'The input has no Kubernetes objects';
      fail('empty-input', { file: inputs.length === 1 ? inputs[0]?.name : undefined }, { problem });
    }
    const config = loadConfig(options.config ?? configAmong(resources), options.settings);
    const findings = withPolicy(
      [
        ...(options.ofSearch ?? []),
        ...ofReading,
        ...hydrate(manifests, config, options.moreChecks),
      ],
      config,
      resources,
    );
    if (hasErrors(findings)) return { written: [], findings };
    return {
      written: writeManifests(manifests, { dropLocal: !options.keepLocal, sortsList: () => true }),
      findings,
    };
  } catch (error) {
    return { written: [], findings: [findingOf(error)] };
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

function hydrateItems({ manifests, functionConfig }: ResourceList): {
  texts?: string[];
  findings: Finding[];
} {
  try {
    const config = loadConfig(functionConfig);
    const findings = withPolicy(
      hydrate(manifests, config),
      config,
      manifests.flatMap(({ resources }) => resources),
    );
    if (hasErrors(findings)) return { findings };
    const written = writeManifests(manifests, {
      dropLocal: false,
      sortsList: ({ root }) => root.length === 0,
    });
    return { texts: written.map(({ text }) => text), findings };
  } catch (error) {
    return { findings: [findingOf(error)] };
  }
}
