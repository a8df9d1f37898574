/** The library. What this file exports is public, and stays compatible from release to release. */
import type { Configs, KptFunc, KubernetesObject, Result } from 'kpt-functions';
import { configIn, loadConfig } from './config/load';
import type { Setting } from './config/settings';
import { type Finding, findingOf, hasErrors } from './findings/finding';
import { resultOf } from './krm/results';
import type { Input } from './krm/stream';
import {
  type FunctionRun,
  outputParts,
  previewOnStream,
  runOnResourceList,
  runOnStream,
  type StreamOptions,
} from './pipeline';
import { policyStream } from './policy/objects';

export type { Code } from './findings/catalogue';
export type { Severity } from './findings/entry';
export type { Finding } from './findings/finding';

export interface Options {
  /** The YAML or JSON of a KatibHydrate object. By default, the one in the input is used, if any. */
  config?: string;
  /** Dotted settings on top of it, as `--set` takes them: `{ 'istio.mode': 'wrap' }`. */
  set?: Readonly<Record<string, string | number | boolean>>;
  /** Objects to read and not print, as `--context` takes them. */
  context?: string;
  /** An earlier render, a lock, or what `kubectl get` printed, whose Experiments keep their names and specs. */
  keep?: string;
  /** The same, to fail each update that Katib would refuse, as `check --against` does. */
  against?: string;
  /** Where the objects that name no namespace will be. It is not written. */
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
  /** Values of search parameters, as `--param` takes them. The rest take one from their space. */
  params?: Readonly<Record<string, string | number>>;
}

/** Hydrates a YAML stream, as `katib-hydrate render` does. On an error, `output` is empty. */
export function render(manifests: string, options: Options = {}): Hydration {
  return onStream(manifests, options, (inputs, given) => {
    const { written, findings } = runOnStream(inputs, given);
    return { output: outputParts(written, inputs).join(''), findings };
  });
}

/** The jobs that Katib would make of a stream's Experiments once they are hydrated, as `katib-hydrate preview` prints them. */
export function preview(
  manifests: string,
  { params = {}, ...options }: PreviewOptions = {},
): Hydration {
  const values = new Map(Object.entries(params).map(([name, value]) => [name, String(value)]));
  return onStream(manifests, options, (inputs, given) => previewOnStream(inputs, given, values));
}

/** The admission policy and its binding, as `katib-hydrate policy` prints them. */
export function policy(options: Pick<Options, 'config' | 'set'> = {}): Hydration {
  try {
    const config = loadConfig(configObjectOf(options), settingsOf(options));
    return { ok: true, output: policyStream(config), findings: [] };
  } catch (error) {
    return { ok: false, output: '', findings: [findingOf(error)] };
  }
}

function configObjectOf({ config }: Options) {
  return config === undefined ? undefined : configIn({ name: 'config', text: config });
}

function settingsOf({ set = {} }: Options): Setting[] {
  return Object.entries(set).map(([key, value]) => ({
    key,
    value: String(value),
    place: { file: 'set' },
  }));
}

function onStream(
  manifests: string,
  options: Options,
  run: (inputs: Input[], given: StreamOptions) => FunctionRun,
): Hydration {
  try {
    const { context = '', namespace, force = false } = options;
    const listed = (name: 'keep' | 'against', text = options[name]) =>
      text === undefined ? [] : [{ name, inputs: [{ name, text }] }];
    const { output, findings } = run([{ name: 'input', text: manifests }], {
      config: configObjectOf(options),
      settings: settingsOf(options),
      context: [{ name: 'context', text: context }],
      keep: listed('keep'),
      against: listed('against'),
      namespace,
      force,
    });
    return { ok: !hasErrors(findings), output, findings };
  } catch (error) {
    return { ok: false, output: '', findings: [findingOf(error)] };
  }
}

/** Takes out of a YAML stream all that hydration added, as `katib-hydrate revert` does. */
export function revert(manifests: string, options: Omit<Options, 'set'> = {}): Hydration {
  return render(manifests, { ...options, set: { revert: true } });
}

/** The KRM function, from the text of one ResourceList to that of the next. */
export function hydrateResourceList(resourceList: string): Hydration {
  const { output, findings } = runOnResourceList({ name: 'input', text: resourceList });
  return { ok: !hasErrors(findings), output, findings };
}

function hydrateConfigs(configs: Configs): Promise<void> {
  // One item to a line, so that each is parsed alone. JSON that is edited stays JSON.
  const items = configs.getAll().map((object) => `- ${JSON.stringify(object)}\n`);
  const config = JSON.stringify(configs.getFunctionConfig() ?? null);
  const { ok, output, findings } = hydrateResourceList(
    `kind: ResourceList\nfunctionConfig: ${config}\nitems:\n${items.join('')}`,
  );
  if (ok) {
    // Under names.hashSuffix an object comes back with another name.
    configs.deleteAll();
    for (const line of output.split('\n')) {
      if (line.startsWith('- {'))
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

/** For the kpt functions SDK, which holds values and not text: comments and order are its business. */
export const katibHydrate: KptFunc = Object.assign(hydrateConfigs, {
  usage:
    'Makes Kubeflow Katib trials work in an Istio mesh. Configure it with a KatibHydrate object.',
});
