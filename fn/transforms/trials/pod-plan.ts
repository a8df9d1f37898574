import type { CollectorMode, Config, IstioMode } from '../../config/config';
import {
  ISTIO_DATAPLANE,
  ISTIO_INJECT,
  ISTIO_STATUS_PORT,
  KATIB_WEBHOOKS,
} from '../../inventory/labels';
import type { CollectorSettings } from '../../katib/collector-settings';
import { FILLED, isInert, lateVariable } from '../../katib/words';
import { type ProxySteps, READY_PORT, STATUS_PORT } from '../../scripts/proxy';
import { asText, at, type Path } from '../../text/json';
import type { Pod } from '../../workloads/pod';
import type { TrialTemplate } from '../../workloads/templates';
import { wrapsNatively } from './collector-mode';
import type { PodSurvey, Trainer } from './survey';

export interface PodPlan extends PodSurvey {
  /** `ignore` also stands for a pod that cannot or will not be in the mesh. */
  istio: IstioMode;
  isOutsideMesh: boolean;
  collector: CollectorMode | 'none';
  /** The collector's `-w` flag. */
  waitAll: boolean | undefined;
  /** Its collector will wait for the pod's every process. */
  waitsForAll: boolean;
  /** The names of its native sidecars, other than the proxy and the collector. */
  sidecars: string[];
  proxy: ProxySteps;
  /** Why the command has to stay as it is, if it does. */
  untouchable: string | undefined;
  /** A variable that only the command as it stands would have expanded. */
  lateVariable: string | undefined;
  /** The indexes of the arguments that have to pass Katib's shell in variables. */
  viaEnvironment: number[];
  skipsWebhook: boolean;
}

interface TemplateDecisions {
  template: TrialTemplate;
  istio: IstioMode;
  collector: CollectorMode | 'none';
  settings: CollectorSettings;
}

export function planPod(survey: PodSurvey, decided: TemplateDecisions, config: Config): PodPlan {
  const { pod, primary, trainer } = survey;
  const { template, settings } = decided;
  const collectorKind = template.isShared ? undefined : template.studies[0]?.collectorKind;
  const collector = primary === 'none' ? 'none' : decided.collector;
  const isOnHost =
    pod.spec !== undefined && template.shaped.get([...pod.spec, 'hostNetwork']) === true;
  const overrides = config.istio.overrideOptOut && decided.istio !== 'ignore';
  const isOutsideMesh = isOnHost || (optsOut(pod, decided.istio) && !overrides);
  const istio = isOutsideMesh && decided.istio !== 'disabled' ? 'ignore' : decided.istio;

  const sidecars = sidecarsOf(survey, template, config);
  const isOurs =
    collector === 'native' || (collector === 'container' && collectorKind !== 'Custom');
  // Where we write the flag, a sidecar that outlives the collector need not deadlock it.
  const waitAll =
    isOurs && (collector === 'native' || sidecars.length > 0) ? false : settings.waitAll;
  const waitsForAll = collector !== 'none' && (waitAll !== false || collectorKind === 'Custom');

  const viaEnvironment =
    trainer && collector === 'webhook' && survey.wouldBeRewritten
      ? unsafeArguments(trainer, config)
      : [];
  const late = trainer && lateVariableIn(trainer, viaEnvironment, template);
  const isLeftAlone = collector === 'native' && !wrapsNatively(survey, collectorKind, config);
  const untouchable = untouchableBecause(survey, isLeftAlone, late);

  const { waitTimeoutSeconds: seconds, onTimeout } = config.istio;
  const quits =
    (istio === 'wrap' || (istio === 'native' && waitsForAll)) && pod.restartPolicy !== 'Always';
  const proxy: ProxySteps = {
    wait: istio === 'wrap' && !untouchable ? { port: READY_PORT, seconds, onTimeout } : undefined,
    quit:
      quits && !untouchable
        ? { port: statusPortOf(pod), onFailure: pod.restartPolicy === 'Never' }
        : undefined,
  };
  const skipsWebhook = collector !== 'webhook' && maySkipWebhook(survey, template, config);
  return {
    ...survey,
    istio,
    isOutsideMesh,
    collector,
    waitAll,
    waitsForAll,
    sidecars,
    proxy,
    untouchable,
    lateVariable: late,
    viaEnvironment,
    skipsWebhook,
  };
}

/** Istio's label beats its annotation, and it takes any other value than these for a no. */
export function refusesSidecar({ labels, annotations }: Pod): boolean {
  return !/^(?:|y|yes|true|on)$/i.test(asText(labels[ISTIO_INJECT] ?? annotations[ISTIO_INJECT]));
}

function optsOut(pod: Pod, mode: IstioMode): boolean {
  if (mode !== 'ambient') return refusesSidecar(pod);
  const dataplane = pod.labels[ISTIO_DATAPLANE];
  return dataplane === 'none' || (dataplane !== 'ambient' && refusesSidecar(pod));
}

function statusPortOf({ annotations }: Pod): number {
  const port = Number(asText(annotations[ISTIO_STATUS_PORT]));
  return Number.isInteger(port) && port > 0 && port < 65536 ? port : STATUS_PORT;
}

function sidecarsOf(
  { pod, trainer }: PodSurvey,
  { shaped }: TrialTemplate,
  { sidecars }: Config,
): string[] {
  if (!pod.spec) return [];
  const own = shaped
    .list([...pod.spec, 'initContainers'])
    .filter((container) => at(container, 'restartPolicy') === 'Always');
  const promoted = sidecars.promote.filter(
    (name) => pod.containers.has(name) && trainer !== undefined && name !== trainer.name,
  );
  return [
    ...own.map((container) => asText(at(container, 'name'))),
    ...promoted,
    ...sidecars.add.map(({ name }) => name),
  ];
}

function unsafeArguments({ words, reading, command }: Trainer, config: Config): number[] {
  if (reading.kind === 'words' || !command.isKnown) return [];
  // Asked for outright, `exact` does not rest on what the search space promises.
  const distrustsValues = config.arguments === 'exact';
  return words.flatMap((word, index) =>
    !isInert(word) || (distrustsValues && word.text.includes(FILLED)) ? [index] : [],
  );
}

function lateVariableIn(
  { command, path }: Trainer,
  indexes: readonly number[],
  { shaped }: TrialTemplate,
): string | undefined {
  const env: Path = [...path, 'env'];
  return indexes
    .map((index) => lateVariable(command.items[index] ?? '', shaped.get(path), shaped.list(env)))
    .find(Boolean);
}

function untouchableBecause(
  { pod, trainer }: PodSurvey,
  isLeftAlone: boolean,
  late: string | undefined,
): string | undefined {
  if (pod.hasOperatorCommand) return 'its command comes from its operator';
  if (!trainer) return 'it is not clear which container trains';
  if (!trainer.command.isKnown) return 'its command is not known';
  if (isLeftAlone) return 'collector.wrapCommand is false';
  return late === undefined ? undefined : `its command needs $(${late})`;
}

/** Skipping takes the trial's name and a container to give it to, which a shared template lacks. */
function maySkipWebhook(
  { pod }: PodSurvey,
  { isShared, resource }: TrialTemplate,
  config: Config,
): boolean {
  const isWanted =
    config.webhooks.trialPods === 'skip' ||
    at(resource.source, 'metadata', 'labels', KATIB_WEBHOOKS) === 'disabled';
  return isWanted && !isShared && resource.name !== '' && pod.containers.size > 0;
}
