/** Well-known helpers that can keep a trial from ending: a row for each. */
import type { Inventory } from '../inventory/inventory';
import { PROXY_USER } from '../istio/keys';
import { embeddedMap } from '../text/embedded';
import { asText, at, type Json, type JsonMap, listAt, mapAt } from '../text/json';
import type { Pod } from '../workloads/pod';
import type { InjectedHelper } from './plan';
import type { TemplateContext } from './template-context';

/** One that users write into the pod themselves. */
interface Written {
  name: string;
  image: RegExp;
  /** What, in its command or its variables, shows that something ends it. */
  endedBy: RegExp;
}

/** One that its own webhook adds, with a part that starts before the trainer. */
interface Injected {
  name: string;
  askedBy: string;
  /** It reads a Namespace's annotations where the pod has none of that key. */
  inherits?: true;
  /** Unless the first of these that is set is true, it is a regular container that never ends. */
  cures?: string[];
  /** With this the trainer can quit it. */
  quitBy?: string;
  /** Once cured, it is a native sidecar. That takes nothing from the user, so we ask for it ourselves. */
  isNative: boolean;
  /** Whether its own settings make it native, where no annotation speaks. */
  isNativeUnasked?: (inventory: Inventory) => boolean;
}

const VAULT = 'vault.hashicorp.com';
const VAULT_PORT = '8200';

const HELPERS: (Written | Injected)[] = [
  {
    name: "Vault's agent",
    askedBy: `${VAULT}/agent-inject`,
    cures: [`${VAULT}/agent-pre-populate-only`],
    quitBy: `${VAULT}/agent-enable-quit`,
    isNative: false,
  },
  {
    name: "Linkerd's proxy",
    askedBy: 'linkerd.io/inject',
    inherits: true,
    // Every version that has native sidecars reads the last.
    cures: ['', 'beta.', 'alpha.'].map(
      (stage) => `config.${stage}linkerd.io/proxy-enable-native-sidecar`,
    ),
    isNative: true,
    isNativeUnasked: linkerdIsNative,
  },
  // Where it is a regular container, its driver still ends it after all the others.
  { name: 'the GCS FUSE sidecar', askedBy: 'gke-gcsfuse/volumes', isNative: true },
  {
    name: 'the Cloud SQL proxy',
    image: /(?:^|\/)(?:cloud-?sql-proxy|gce-proxy)(?:[:@]|$)/,
    endedBy: /quitquitquit|sh","-c/i,
  },
];

const isOn = (value: Json | undefined) => /^(?:true|t|1|enabled|ingress)$/i.test(asText(value));

/** That is the default from Linkerd 2.20, and its ConfigMap has every value that is in force. */
function linkerdIsNative(inventory: Inventory): boolean {
  return inventory.named('', 'ConfigMap', 'linkerd-config').every(({ source }) => {
    const values = embeddedMap(asText(at(source, 'data', 'values')));
    return at(values, 'proxy', 'nativeSidecar') === true;
  });
}

export function isEndlessHelper(container: Json): boolean {
  const settings = () =>
    JSON.stringify(['command', 'args', 'env'].flatMap((field) => listAt(container, field)));
  return HELPERS.some(
    (row) =>
      'image' in row &&
      row.image.test(asText(at(container, 'image'))) &&
      !row.endedBy.test(settings()),
  );
}

export function injectedHelpers(
  pod: Pod,
  { template, inventory, config }: TemplateContext,
): InjectedHelper[] {
  const namespaces = [...new Set(template.owners.map(({ resource }) => resource.namespace ?? ''))]
    .flatMap((name) => inventory.named('', 'Namespace', name))
    .map(({ source }) => mapAt(source, 'metadata', 'annotations'));
  return HELPERS.flatMap((row): InjectedHelper[] => {
    if (!('askedBy' in row)) return [];
    const { name, askedBy, cures = [], quitBy = '', isNative } = row;
    const seen = [...(row.inherits ? namespaces : []), {}]
      .map((inherited): JsonMap => ({ ...inherited, ...pod.annotations }))
      .find((annotations) => isOn(annotations[askedBy]));
    if (!seen) return [];
    const cure = cures.find((key) => key in seen) ?? cures.at(-1);
    if (cure === undefined || isOn(seen[cure]) || isOn(seen[quitBy])) return [{ name, isNative }];
    // Those who ask for `container` may have a cluster without native sidecars.
    const isOursToAsk =
      isNative && !(cure in pod.annotations) && config.collector.mode !== 'container';
    if (isOursToAsk) return [{ name, isNative, added: cure }];
    if (!(cure in seen) && row.isNativeUnasked?.(inventory)) return [{ name, isNative }];
    return [{ name, isNative: false, lacks: cure }];
  });
}

interface EarlyHelper {
  name: string;
  /** The one that puts it first. */
  annotation: string;
  /** The one that it calls. */
  port: string;
}

/** Those whose webhook runs after Istio's, and puts an init container with captured traffic ahead of all others. */
export function helpersThatGoFirst(annotations: JsonMap): EarlyHelper[] {
  const setting = (key: string) => annotations[`${VAULT}/${key}`];
  const hasInitContainer =
    isOn(setting('agent-inject')) && isOn(setting('agent-pre-populate') ?? true);
  const isCaptured = asText(setting('agent-run-as-user')) !== String(PROXY_USER);
  if (!hasInitContainer || !isOn(setting('agent-init-first')) || !isCaptured) return [];
  const port = portOf(asText(setting('service'))) ?? VAULT_PORT;
  return [{ name: "Vault's agent", annotation: `${VAULT}/agent-init-first`, port }];
}

function portOf(address: string): string | undefined {
  if (!URL.canParse(address)) return undefined;
  const { port, protocol } = new URL(address);
  return port || (protocol === 'https:' ? '443' : '80');
}
