/**
 * A helper is a container that runs beside the trainer, such as a proxy or a secrets agent. This file
 * knows the common ones that can keep a trial's pod from ending, and has a table row for each.
 */
import type { Inventory } from '../inventory/inventory';
import { PROXY_USER } from '../istio/keys';
import { embeddedMap } from '../text/embedded';
import { type Json, type JsonMap, listAt, mapAt, scalarText, valueAt } from '../text/json';
import { someString } from '../text/strings';
import type { Pod } from '../workloads/pod';
import type { InjectedHelper } from './plan';
import type { TemplateContext } from './template-context';

/** A helper that users write into the pod themselves. */
interface WrittenHelperRow {
  name: string;
  image: RegExp;
  /** Whether the container's command or variables show that something will end it. */
  isEnded: (container: Json) => boolean;
}

/** A helper that its own webhook adds. Some part of it starts before the trainer. */
interface InjectedHelperRow {
  name: string;
  /** The annotation that asks for the helper. */
  injectAnnotation: string;
  /** Its webhook falls back on the Namespace's annotation where the pod has none with that key. */
  readsNamespace?: true;
  /**
   * The annotations that stop the helper from being a regular container that never ends. The first
   * of them that is set decides, and it has to be true.
   */
  fixAnnotations?: string[];
  /** The annotation that lets the trainer quit the helper. */
  quitAnnotation?: string;
  /** With the fix, the helper is a native sidecar. That costs the user nothing, so hydration adds the fix. */
  isNative: boolean;
  /** Whether the helper's own installation makes it a native sidecar when no annotation decides. */
  isNativeByDefault?: (inventory: Inventory) => boolean;
}

const VAULT = 'vault.hashicorp.com';
const VAULT_PORT = '8200';

const WRITTEN_HELPERS: WrittenHelperRow[] = [
  {
    name: 'the Cloud SQL proxy',
    image: /(?:^|\/)(?:cloud-?sql-proxy|gce-proxy)(?:[:@]|$)/,
    // A shell script around the proxy may be there to stop it.
    isEnded: (container) => mentionsQuitEndpoint(container) || runsShellScript(container),
  },
];

const INJECTED_HELPERS: InjectedHelperRow[] = [
  {
    name: "Vault's agent",
    injectAnnotation: `${VAULT}/agent-inject`,
    fixAnnotations: [`${VAULT}/agent-pre-populate-only`],
    quitAnnotation: `${VAULT}/agent-enable-quit`,
    isNative: false,
  },
  {
    name: "Linkerd's proxy",
    injectAnnotation: 'linkerd.io/inject',
    readsNamespace: true,
    // The last is the one that is added, since every version of Linkerd with native sidecars reads it.
    fixAnnotations: [
      'config.linkerd.io/proxy-enable-native-sidecar',
      'config.beta.linkerd.io/proxy-enable-native-sidecar',
      'config.alpha.linkerd.io/proxy-enable-native-sidecar',
    ],
    isNative: true,
    isNativeByDefault: isLinkerdNativeByDefault,
  },
  // Even where this one is a regular container, its driver ends it after all the others.
  { name: 'the GCS FUSE sidecar', injectAnnotation: 'gke-gcsfuse/volumes', isNative: true },
];

/** Whether an annotation has a value that any of these webhooks takes for "yes". */
function isEnabled(value: Json | undefined): boolean {
  return /^(?:true|t|1|enabled|ingress)$/i.test(scalarText(value));
}

/**
 * Native is the default from Linkerd 2.20, and is assumed unless the input has Linkerd's ConfigMap.
 * That ConfigMap lists every value that is in force.
 */
function isLinkerdNativeByDefault(inventory: Inventory): boolean {
  return inventory.named('', 'ConfigMap', 'linkerd-config').every(({ source }) => {
    const values = embeddedMap(scalarText(valueAt(source, 'data', 'values')));
    return valueAt(values, 'proxy', 'nativeSidecar') === true;
  });
}

/** The proxy's quit endpoint is turned on by a flag or by a variable, and both have this word in their names. */
function mentionsQuitEndpoint(container: Json): boolean {
  return ['command', 'args', 'env'].some((field) =>
    someString(listAt(container, field), (text) => /quitquitquit/i.test(text)),
  );
}

/** Whether the command has a shell, such as `bash` or `/bin/sh`, that is followed by `-c`. */
function runsShellScript(container: Json): boolean {
  const words = [...listAt(container, 'command'), ...listAt(container, 'args')].map(scalarText);
  return words.some((word, index) => /sh$/i.test(word) && /^-c/i.test(words[index + 1] ?? ''));
}

/** Whether a container is a known helper that nothing will end. */
export function isEndlessHelper(container: Json): boolean {
  const image = scalarText(valueAt(container, 'image'));
  return WRITTEN_HELPERS.some((row) => row.image.test(image) && !row.isEnded(container));
}

/** The helpers that other webhooks will add to a pod. */
export function injectedHelpers(pod: Pod, context: TemplateContext): InjectedHelper[] {
  const { template, inventory } = context;
  const namespaceNames = new Set(template.owners.map(({ resource }) => resource.namespace ?? ''));
  const withNamespaceAnnotations = [...namespaceNames]
    .flatMap((name) => inventory.named('', 'Namespace', name))
    .map(({ source }) => ({ ...mapAt(source, 'metadata', 'annotations'), ...pod.annotations }));

  return INJECTED_HELPERS.flatMap((row) => {
    const asksForHelper = (annotations: JsonMap) => isEnabled(annotations[row.injectAnnotation]);
    const inherited = row.readsNamespace ? withNamespaceAnnotations.find(asksForHelper) : undefined;
    const annotations = inherited ?? pod.annotations;
    return asksForHelper(annotations) ? planInjectedHelper(row, annotations, pod, context) : [];
  });
}

/** `annotations` are those that the helper's webhook sees, which may include the Namespace's. */
function planInjectedHelper(
  row: InjectedHelperRow,
  annotations: JsonMap,
  pod: Pod,
  { inventory, config }: TemplateContext,
): InjectedHelper {
  const { name, fixAnnotations = [], quitAnnotation, isNative } = row;
  const fix = fixAnnotations.find((key) => key in annotations) ?? fixAnnotations.at(-1);
  const canBeQuit = quitAnnotation !== undefined && isEnabled(annotations[quitAnnotation]);
  if (fix === undefined || isEnabled(annotations[fix]) || canBeQuit) return { name, isNative };

  // A user who asks for `container` mode may have a cluster without native sidecars.
  const mayUseNative = config.collector.mode !== 'container';
  const podDecides = fix in pod.annotations;
  if (isNative && mayUseNative && !podDecides) return { name, isNative, addedAnnotation: fix };
  if (!(fix in annotations) && row.isNativeByDefault?.(inventory)) return { name, isNative };
  return { name, isNative: false, missingAnnotation: fix };
}

interface EarlyHelper {
  name: string;
  /** The annotation that puts the helper's init container first. */
  annotation: string;
  /** The port that the init container connects to. */
  port: string;
}

/**
 * The helpers whose init container will start before Istio's proxy, though its traffic is redirected
 * to that proxy. Their webhook runs after Istio's, and puts the init container ahead of all others.
 */
export function helpersStartingBeforeProxy(annotations: JsonMap): EarlyHelper[] {
  const setting = (key: string) => annotations[`${VAULT}/${key}`];
  const hasInitContainer =
    isEnabled(setting('agent-inject')) && isEnabled(setting('agent-pre-populate') ?? true);
  const goesFirst = isEnabled(setting('agent-init-first'));
  // Istio does not redirect the traffic of the proxy's own user.
  const isRedirected = scalarText(setting('agent-run-as-user')) !== String(PROXY_USER);
  if (!hasInitContainer || !goesFirst || !isRedirected) return [];
  const port = portOf(scalarText(setting('service'))) ?? VAULT_PORT;
  return [{ name: "Vault's agent", annotation: `${VAULT}/agent-init-first`, port }];
}

function portOf(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { port, protocol } = new URL(address);
  return port || (protocol === 'https:' ? '443' : '80');
}
