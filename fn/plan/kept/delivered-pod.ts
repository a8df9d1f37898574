/**
 * What a hydrated pod does, read from the pod itself. Any release may have written it, under a
 * config that is long gone.
 */
import type { Config, Entrypoint, IstioMode } from '../../config/config';
import { exclusionsOf } from '../../istio/injector';
import {
  ISTIO_EXCLUDED_PORTS,
  ISTIO_NATIVE_SIDECAR,
  ISTIO_PROXY_CONFIG,
  QUIT_PATH,
  READY_PATH,
  READY_PORT,
} from '../../istio/keys';
import { isAmbient } from '../../istio/namespaces';
import { asksForSidecar, type PodMetadata, refusesSidecar, statusPortOf } from '../../istio/pods';
import { databaseOf } from '../../katib/database';
import { optsOutOfWebhook } from '../../katib/labels';
import type { StrictReader } from '../../krm/strict-reader';
import { asText, at, commaList, type Json, type JsonMap, listAt } from '../../text/json';
import { WRAPPER_END, WRAPPER_LENGTH } from '../../undo/record';
import type { Pod } from '../../workloads/pod';
import type { MeshPlan, PodMode, ProxySteps, Reporter } from '../plan';
import type { TemplateContext } from '../template-context';

/** What the wrappers of every release have in their text, where they do these things. */
const JOINS_ARGUMENTS = /-c "(?:exec )?\$\*/;
const GOES_ON_WITHOUT_PROXY = /gave up waiting.*\n\s*break/;

export interface DeliveredPod {
  /** As its source has it. */
  written: Pod;
  pod: Pod;
  /** The labels and annotations that hydration set. */
  added: PodMetadata;
  /** Its trainer, if that has a wrapper, and the wrapper's script. */
  wrapped: JsonMap | undefined;
  script: string | undefined;
}

export function deliveredPod(written: Pod, pod: Pod, reader: StrictReader): DeliveredPod {
  const wrapped = pod.containers.map(({ path }) => reader.map(path)).find(hasOurScript);
  return {
    written,
    pod,
    added: {
      labels: changedIn(pod.labels, written.labels),
      annotations: changedIn(pod.annotations, written.annotations),
    },
    wrapped,
    script: wrapped && asText(at(wrapped, 'command', 2)),
  };
}

/** Every wrapper and collector of ours is `sh -c SCRIPT` and then this word. */
export function hasOurScript(container: Json): boolean {
  return at(container, 'command', WRAPPER_LENGTH - 1) === WRAPPER_END;
}

function changedIn(delivered: JsonMap, written: JsonMap): JsonMap {
  return Object.fromEntries(
    Object.entries(delivered).filter(([key, value]) => written[key] !== value),
  );
}

export function proxyStepsOf({ pod, script = '' }: DeliveredPod, config: Config): ProxySteps {
  const wait = {
    port: READY_PORT,
    seconds: config.istio.waitTimeoutSeconds,
    onTimeout: GOES_ON_WITHOUT_PROXY.test(script) ? 'continue' : 'fail',
  } as const;
  const quit = { port: statusPortOf(pod, undefined), onFailure: pod.restartPolicy === 'Never' };
  return {
    wait: script.includes(READY_PATH) ? wait : undefined,
    quit: script.includes(QUIT_PATH) ? quit : undefined,
  };
}

/** The value of `arguments` under which a command is read as these pods run it. */
export function argumentsOf(pods: readonly DeliveredPod[], mode: PodMode): Config['arguments'] {
  const scripts = pods.flatMap(({ script }) => script ?? []);
  const isLeftToKatib = mode === 'webhook' && scripts.length === 0;
  if (isLeftToKatib || scripts.some((script) => JOINS_ARGUMENTS.test(script))) return 'shell';
  const protectsArguments = pods.some(({ wrapped }) => listAt(wrapped, 'env').some(isOurArgument));
  return mode !== 'webhook' || protectsArguments ? 'exact' : 'auto';
}

const nameOf = (variable: Json) => asText(at(variable, 'name'));

/** Such a variable takes an argument past Katib's shell. */
function isOurArgument(variable: Json): boolean {
  return nameOf(variable).startsWith('KATIB_HYDRATE_ARG_');
}

/** A wrapper spells out the command that the source may have left to the image. */
export function entrypointsOf(pods: readonly DeliveredPod[]): Config['entrypoints'] {
  const entries = pods.flatMap(({ wrapped }): [string, Entrypoint][] => {
    const words = listAt(wrapped, 'command').slice(WRAPPER_LENGTH).map(asText);
    const entrypoint = words.map((word) => {
      const variable = listAt(wrapped, 'env').find((one) => word === `"$${nameOf(one)}"`);
      return variable && isOurArgument(variable) ? asText(at(variable, 'value')) : word;
    });
    return wrapped ? [[asText(wrapped.image), { entrypoint }]] : [];
  });
  return Object.fromEntries(entries);
}

/** The Istio mode that hydrated these pods, as far as they show it. */
export function istioModeOf(pods: readonly DeliveredPod[], config: Config): IstioMode {
  const added = pods.map((pod) => pod.added);
  if (pods.some((pod) => proxyStepsOf(pod, config).wait)) return 'wrap';
  if (added.some(({ annotations }) => ISTIO_NATIVE_SIDECAR in annotations)) return 'native';
  if (added.some(asksForSidecar)) return 'wrap';
  if (added.some(({ labels }) => isAmbient({}, labels))) return 'ambient';
  return added.some(refusesSidecar) ? 'disabled' : 'ignore';
}

/** `expected` is today's Istio mode, which says what sort of proxy a pod gets if it asks for none. */
export function meshOf(
  delivered: DeliveredPod,
  reporter: Reporter | undefined,
  expected: IstioMode,
  { inventory, config, modes, policy }: TemplateContext,
): MeshPlan {
  const { pod, added } = delivered;
  const outside: MeshPlan = {
    proxy: 'none',
    isExempt: false,
    labels: added.labels,
    dropsInjectAnnotation: false,
    nativeSidecar: undefined,
    mayBeClassic: false,
    excludedPorts: undefined,
    route: reporter && 'direct',
  };
  if (pod.specFields.hostNetwork === true || refusesSidecar(pod)) return outside;

  const mode = modes.istio === 'ignore' ? expected : modes.istio;
  const expectsProxy = mode === 'native' || mode === 'wrap';
  // A step's operator stops a classic proxy, and a setting alone must not clear a finding.
  const expectsClassic = mode === 'wrap' && (modes.istio === 'wrap' || !pod.isStep);
  const native = asText(pod.annotations[ISTIO_NATIVE_SIDECAR]);
  const holdsTrainer = ISTIO_PROXY_CONFIG in added.annotations;
  const isClassic = holdsTrainer || native === 'false' || (expectsClassic && native === '');
  // The policy knows a trial's pod by a label from Katib's webhook.
  const isSeenToByPolicy = policy !== undefined && !optsOutOfWebhook(pod.labels);
  const excluded = commaList(exclusionsOf(pod.annotations, ISTIO_EXCLUDED_PORTS, inventory));
  const passesProxy = excluded.includes(String(databaseOf(inventory, config).port));
  const route =
    passesProxy || (reporter === 'policy' && policy?.reportsDirectly) ? 'direct' : 'mesh';
  const unasked = expectsProxy ? 'expected' : 'inherited';
  return {
    ...outside,
    proxy: asksForSidecar(pod) ? 'demanded' : unasked,
    nativeSidecar: native === '' ? undefined : native === 'true',
    mayBeClassic: isClassic && !isSeenToByPolicy,
    route: reporter && route,
  };
}
