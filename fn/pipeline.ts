/** The steps of a run, in order, and the two ways in: a stream of manifests and a ResourceList. */
import { CHECKS } from './checks';
import type { Check } from './checks/check';
import { refuseLeftovers } from './checks/leftovers';
import type { Config } from './config/config';
import { configAmong, loadConfig } from './config/load';
import type { Setting } from './config/settings';
import { fail, type Finding, findingOf, hasErrors } from './findings/finding';
import { Inventory } from './inventory/inventory';
import type { Manifest } from './krm/manifest';
import { withMargins, writeManifests, type Written } from './krm/output';
import type { Resource } from './krm/resource';
import { ResourceList } from './krm/resource-list';
import { resultOf } from './krm/results';
import { readStream, type Source } from './krm/stream';
import { BOM } from './text/encoding';
import { streamParts } from './text/split';
import { addDependencies } from './transforms/depends-on';
import { defaultExperiments } from './transforms/experiment-defaults';
import { configureKatib } from './transforms/katib-config';
import { labelNamespaces } from './transforms/namespaces';
import { addSyncWaves } from './transforms/sync-waves';
import type { Transform } from './transforms/transform';
import { hydrateTrials } from './transforms/trials';
import { optOutOfWebhooks } from './transforms/webhooks';

const TRANSFORMS: readonly Transform[] = [
  labelNamespaces,
  configureKatib,
  hydrateTrials,
  defaultExperiments,
  optOutOfWebhooks,
  addSyncWaves,
  addDependencies,
];

/** Undoes the last run, then applies each transform and runs each check. No text is written yet. */
function revise(
  manifests: readonly Manifest[],
  config: Config,
  moreChecks: readonly Check[] = [],
): Finding[] {
  const resources = manifests.flatMap((manifest) => manifest.resources);
  const inventory = config.revert ? undefined : new Inventory(resources);
  for (const resource of inventory ? inventory.active(inventory.resources) : resources) {
    if (resource.isHydrated) resource.revision.undo();
    refuseLeftovers(resource);
  }
  if (!inventory) return [];

  const transformed = TRANSFORMS.flatMap((transform) => {
    const { patches, findings } = transform(inventory, config);
    for (const { resource, operations } of patches) resource.revision.apply(operations);
    return findings;
  });
  return [
    ...transformed,
    ...[...CHECKS, ...moreChecks].flatMap((check) => [...check(inventory, config)]),
  ];
}

function withPolicy(
  findings: readonly Finding[],
  { findings: { suppress, strict } }: Config,
): Finding[] {
  return findings
    .filter(({ code, severity }) => severity === 'error' || !suppress.includes(code))
    .map((found) =>
      strict && found.severity === 'warning' ? { ...found, severity: 'error' } : found,
    );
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
}

export interface StreamRun {
  /** In the order of application; empty if there is an error. */
  written: Written[];
  findings: Finding[];
}

export function runOnStream(sources: readonly Source[], options: StreamOptions = {}): StreamRun {
  try {
    const { manifests, findings: ofReading } = readStream(sources);
    const broken = options.parseAll ? manifests.flatMap((manifest) => manifest.problems()) : [];
    if (broken.length > 0) return { written: [], findings: broken };
    const resources = manifests.flatMap((manifest) => manifest.resources);
    if (!resources.some((resource) => options.keepLocal ?? !resource.isLocal)) {
      const problem =
        resources.length > 0
          ? 'The input has only local configuration'
          : 'The input has no Kubernetes objects';
      fail(
        'empty-input',
        { file: sources.length === 1 ? sources[0]?.name : undefined },
        { problem },
      );
    }
    const config = loadConfig(options.config ?? configAmong(resources), options.settings);
    const findings = withPolicy(
      [...ofReading, ...revise(manifests, config, options.moreChecks)],
      config,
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

/** A byte order mark is kept where there is a single source, whose form the stream can follow. */
export function outputParts(written: readonly Written[], sources: readonly Source[]): string[] {
  const keepsBom = written.length > 0 && sources.length === 1 && sources[0]?.text.startsWith(BOM);
  return [keepsBom ? BOM : '', ...streamParts(written.map(withMargins))];
}

export interface Outcome {
  output: string;
  findings: Finding[];
}

/** On an error the items come back unchanged, or nothing does if they could not be read. */
export function runOnResourceList(source: Source): Outcome {
  try {
    const list = new ResourceList(source);
    const { texts, findings } = hydrateItems(list);
    const output = list.write(
      texts ?? list.manifests.map(({ yaml }) => yaml.text),
      findings.map(resultOf),
    );
    return { output: source.text.startsWith(BOM) ? BOM + output : output, findings };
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
    const findings = withPolicy(revise(manifests, config), config);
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
