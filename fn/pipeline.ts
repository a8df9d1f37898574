/** The steps of a run, in order, and the two ways in: a stream of manifests and a ResourceList. */
import { CHECKS } from './checks';
import { updatesOf } from './checks/against';
import { findingsOf } from './checks/check';
import { lostWithoutConfig } from './checks/surroundings';
import type { Config } from './config/config';
import { configAmong, loadConfig } from './config/load';
import { withPolicy } from './config/policy';
import type { Setting } from './config/settings';
import { fail, type Finding, findingOf, hasErrors } from './findings/finding';
import { assumeNamespace, Inventory, isActive } from './inventory/inventory';
import { type Tiers, tiersOf } from './krm/order';
import { withMargins, writeManifests, type Written } from './krm/output';
import type { Resource } from './krm/resource';
import { ResourceList } from './krm/resource-list';
import { resultOf } from './krm/results';
import { readStream, type Input } from './krm/stream';
import { planRun, type Run } from './plan';
import { LiveExperiments } from './plan/live/experiments';
import { previewStream } from './preview/documents';
import { BOM } from './text/read/encoding';
import { streamParts } from './text/read/split';
import { transform } from './transforms';
import { Restoration } from './undo/restoration';

/** What a run may be given besides its input and its config. */
export interface Surroundings {
  /** Objects to read, and never print or change. */
  context?: readonly Input[];
  /** Live Experiments, whose immutable specs are to stay. */
  keep?: readonly Input[];
  /** Live Experiments, for Katib's verdict on updating them. */
  against?: readonly Input[];
  /** That of the objects that name none. */
  namespace?: string | undefined;
  /** Take generated text out even if it was edited. */
  force?: boolean;
  /** Called once the objects are hydrated. */
  onHydrated?: (run: Run) => void;
}

function objectsIn(inputs: readonly Input[] = []): Resource[] {
  return readStream(inputs).manifests.flatMap((manifest) => manifest.resources);
}

/** Undo, plan, transform, check. No text is written yet. */
function hydrate(
  resources: readonly Resource[],
  config: Config,
  { isConfigured, ...given }: Surroundings & { isConfigured: boolean },
): Finding[] {
  const restorations = (config.revert ? resources : resources.filter(isActive)).map(
    (resource) => new Restoration(resource, given.force ?? false),
  );
  if (config.revert) return restorations.flatMap((restoration) => restoration.findings());

  const [context, keep, against] = [
    objectsIn(given.context),
    objectsIn(given.keep),
    objectsIn(given.against),
  ];
  assumeNamespace([...resources, ...context, ...keep, ...against], given.namespace);
  const live = new LiveExperiments(keep);
  const run = planRun(new Inventory(resources, context), config, live);
  const { findings, changesTo } = transform(run);

  const ofUndoing = restorations.flatMap((restoration) => {
    const changes = changesTo(restoration.resource);
    return [
      ...restoration.findings(changes),
      ...(isConfigured || run.kept.has(restoration.resource)
        ? []
        : lostWithoutConfig(restoration, changes)),
    ];
  });
  const refusals = ofUndoing.filter(({ severity }) => severity === 'error');
  if (refusals.length > 0) return refusals;
  given.onHydrated?.(run);
  const checks = [...CHECKS, updatesOf([new LiveExperiments(against), live])];
  return [...ofUndoing, ...findings, ...findingsOf(checks, run)];
}

export interface StreamOptions extends Surroundings {
  /** Without one, the KatibHydrate object among the input is used, if there is one. */
  config?: Resource | undefined;
  settings?: readonly Setting[];
  /** Keep local-config objects, for a caller that is one step in a longer build. */
  keepLocal?: boolean;
  /** The texts are to replace their files, so nothing is left out of a List or moved within it. */
  inPlace?: boolean;
  /** Parse every document, needed or not. */
  parseAll?: boolean;
  allowEmpty?: boolean;
  /** What the caller found while it gathered the inputs. */
  ofSearch?: readonly Finding[];
}

export interface StreamRun {
  /** In the order of application; empty if there is an error. */
  written: Written[];
  tier?: Tiers;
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
    const object = options.config ?? configAmong(resources);
    const config = loadConfig(object, options.settings);
    const isConfigured = object !== undefined || Boolean(options.settings?.length);
    const findings = withPolicy(
      [
        ...(options.ofSearch ?? []),
        ...ofReading,
        ...hydrate(resources, config, { ...options, isConfigured }),
      ],
      config,
      resources,
    );
    if (hasErrors(findings)) return { written: [], findings };
    const tier = tiersOf(resources);
    return {
      written: writeManifests(manifests, {
        tier,
        dropLocal: !options.keepLocal && !options.inPlace,
        sortsList: () => !options.inPlace,
      }),
      tier,
      findings,
    };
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
  let output = '';
  const onHydrated = ({ inventory, config }: Run) =>
    (output = previewStream(inventory, config, values, options.allowEmpty));
  const { findings } = runOnStream(inputs, { ...options, onHydrated });
  return { output: hasErrors(findings) ? '' : output, findings };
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
    const resources = manifests.flatMap((manifest) => manifest.resources);
    const isConfigured = functionConfig !== undefined;
    const findings = withPolicy(hydrate(resources, config, { isConfigured }), config, resources);
    if (hasErrors(findings)) return { findings };
    const written = writeManifests(manifests, {
      tier: tiersOf(resources),
      dropLocal: false,
      sortsList: ({ root }) => root.length === 0,
    });
    return { texts: written.map(({ text }) => text), findings };
  } catch (error) {
    return { findings: [findingOf(error)] };
  }
}
