/** The library. What this file exports is public, and stays compatible from release to release. */
import type { Configs, KptFunc, KubernetesObject, Result } from 'kpt-functions';
import { loadConfig, readConfigFile } from './config/load';
import type { Setting } from './config/settings';
import { type Finding, findingFromError, hasErrors } from './findings/finding';
import { resultOf } from './krm/results';
import type { Input } from './krm/stream';
import type { Listing } from './memory/given';
import {
  outputParts,
  previewOnStream,
  runOnResourceList,
  runOnStream,
  type StreamOptions,
  type TextResult,
} from './pipeline';
import { policyStream } from './policy/objects';

export type { Code } from './findings/catalogue';
export type { Severity } from './findings/entry';
export type { Finding } from './findings/finding';

export interface Options {
  /** The YAML or JSON of a KatibHydrate object. By default, the KatibHydrate object in the input is used, if there is one. */
  config?: string;
  /** Settings that override the config, as `--set` takes them: `{ 'istio.mode': 'wrap' }`. */
  set?: Readonly<Record<string, string | number | boolean>>;
  /** Objects to read and not print, as `--context` takes them. */
  context?: string;
  /** The live Experiments, which keep their names and specs: an earlier render, a lock, or the output of `kubectl get`. */
  keep?: string;
  /** The live Experiments, in any of the forms that `keep` takes. Each update that Katib would refuse is an error, as with `check --against`. */
  against?: string;
  /** The namespace to assume for objects that name none. It is not written to the output. */
  namespace?: string;
  /** Take generated text out even if it was edited. A finding says what was dropped. */
  force?: boolean;
}

export interface Hydration {
  /** False if any finding is an error. Bad input is reported this way, and never thrown. */
  ok: boolean;
  output: string;
  findings: Finding[];
}

export interface PreviewOptions extends Options {
  /** Values of search parameters, as `--param` takes them. Every other parameter gets a value from its feasible space. */
  params?: Readonly<Record<string, string | number>>;
}

/** Hydrates a YAML stream, as `katib-hydrate render` does. On an error, `output` is empty. */
export function render(manifests: string, options: Options = {}): Hydration {
  return runWithOptions(manifests, options, (inputs, streamOptions) => {
    const { written, findings } = runOnStream(inputs, streamOptions);
    return { output: outputParts(written, inputs).join(''), findings };
  });
}

/** Gives the jobs that Katib would make of a stream's Experiments once they are hydrated, as `katib-hydrate preview` prints them. */
export function preview(
  manifests: string,
  { params = {}, ...options }: PreviewOptions = {},
): Hydration {
  const values = new Map(Object.entries(params).map(([name, value]) => [name, String(value)]));
  return runWithOptions(manifests, options, (inputs, streamOptions) =>
    previewOnStream(inputs, streamOptions, values),
  );
}

/** Gives the admission policy and its binding, as `katib-hydrate policy` prints them. */
export function policy(options: Pick<Options, 'config' | 'set'> = {}): Hydration {
  try {
    const config = loadConfig(readConfigOption(options), readSetOption(options));
    return { ok: true, output: policyStream(config), findings: [] };
  } catch (error) {
    return { ok: false, output: '', findings: [findingFromError(error)] };
  }
}

function readConfigOption({ config }: Options) {
  return config === undefined ? undefined : readConfigFile({ name: 'config', text: config });
}

function toListings(name: string, text: string | undefined): Listing[] {
  return text === undefined ? [] : [{ name, inputs: [{ name, text }] }];
}

function readSetOption({ set = {} }: Options): Setting[] {
  return Object.entries(set).map(([key, value]) => ({
    key,
    value: String(value),
    place: { file: 'set' },
  }));
}

/** Turns the library's options into the pipeline's, calls `run`, and returns any error as a finding. */
function runWithOptions(
  manifests: string,
  options: Options,
  run: (inputs: Input[], streamOptions: StreamOptions) => TextResult,
): Hydration {
  try {
    const { context = '', namespace, force = false } = options;
    const { output, findings } = run([{ name: 'input', text: manifests }], {
      config: readConfigOption(options),
      settings: readSetOption(options),
      context: [{ name: 'context', text: context }],
      keep: toListings('keep', options.keep),
      against: toListings('against', options.against),
      namespace,
      force,
    });
    return { ok: !hasErrors(findings), output, findings };
  } catch (error) {
    return { ok: false, output: '', findings: [findingFromError(error)] };
  }
}

/** Takes out of a YAML stream all that hydration added, as `katib-hydrate revert` does. */
export function revert(manifests: string, options: Omit<Options, 'set'> = {}): Hydration {
  return render(manifests, { ...options, set: { revert: true } });
}

/** Runs the KRM function on the text of a ResourceList, and gives the text of the resulting ResourceList. */
export function hydrateResourceList(resourceList: string): Hydration {
  const { output, findings } = runOnResourceList({ name: 'input', text: resourceList });
  return { ok: !hasErrors(findings), output, findings };
}

function hydrateConfigs(configs: Configs): Promise<void> {
  // Each item is one line of JSON, so it is parsed alone. It comes back as one line of JSON too,
  // because an edit keeps the style of the text.
  const items = configs.getAll().map((object) => `- ${JSON.stringify(object)}\n`);
  const config = JSON.stringify(configs.getFunctionConfig() ?? null);
  const { ok, output, findings } = hydrateResourceList(
    `kind: ResourceList\nfunctionConfig: ${config}\nitems:\n${items.join('')}`,
  );
  if (ok) {
    // Replace every object, because names.hashSuffix gives some of them another name.
    configs.deleteAll();
    for (const line of output.split('\n')) {
      if (!line.startsWith('- {')) continue;
      configs.insert(JSON.parse(line.slice('- '.length)) as KubernetesObject);
    }
  }
  for (const { severity, ...result } of findings.map(resultOf)) {
    configs.addResults({
      ...result,
      severity: severity === 'warning' ? 'warn' : severity,
    } as Result);
  }
  return Promise.resolve();
}

/** The function for the kpt functions SDK. The SDK passes values and not text, so it decides what happens to comments and order. */
export const katibHydrate: KptFunc = Object.assign(hydrateConfigs, {
  usage:
    'Makes Kubeflow Katib trials work in an Istio mesh. Configure it with a KatibHydrate object.',
});
