/**
 * Does in TypeScript what the policy's CEL does to a pod that Katib's webhook has mutated, for `preview` and
 * the checks. A preview has no proxy and no stop rules, so those parts are left out. A cluster test compares
 * the result with what an API server makes of the real policy.
 */
import { POLICY_CHANGES_ANNOTATION } from '../config/annotations';
import { isKnownCollectorImage, type PolicySettings } from '../inventory/policy';
import { collectorName, METRICS_VOLUME } from '../katib/collector';
import { KATIB_TRIAL } from '../katib/labels';
import { NOBODY } from '../plan/collector/security-context';
import { rayReportSeconds } from '../plan/collector/timeout';
import { TENSORFLOW_PROGRAM } from '../scripts/report';
import { SCRIPT_NAME, shellCommand } from '../scripts/shell';
import {
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  numberAt,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';
import { EVENTS_COLLECTOR_SCRIPT, FILE_COLLECTOR_SCRIPT } from './collector';
import {
  KATIB_MARKER,
  KATIB_REDIRECT,
  MAY_EXIT_ENV,
  METRICS_FOLDER_ENV,
  METRICS_PATH_ENV,
  PROCESS_FOLDER,
  STATE_FOLDER,
  STATE_VOLUME,
} from './names';
import { PIPE_REDIRECT, WRAPPER_SCRIPT } from './wrapper';

const EVENTS_COLLECTOR = collectorName('TensorFlowEvent');
const stateMount = (mountPath: string) => ({ name: STATE_VOLUME, mountPath });

/** What the real policy reads from the pod's namespace, and from what the job's operator adds to the pod. */
interface PodCircumstances {
  /** The namespace enforces the Pod Security level `restricted`. */
  isRestricted: boolean;
  isOfTrainingOperator: boolean;
  isRaySubmitter: boolean;
}

/** Edits a pod template in place. A pod that the policy would pass over stays as it is. */
export function admitByPolicy(
  pod: JsonMap,
  policy: PolicySettings,
  { isRestricted, isOfTrainingOperator, isRaySubmitter }: PodCircumstances,
): void {
  const spec = mapAt(pod, 'spec');
  const containers = listAt(spec, 'containers').filter(isMap);
  const trialName = valueAt(pod, 'metadata', 'labels', KATIB_TRIAL);
  const collector = containers.find((container) => isKatibCollector(container, trialName, policy));
  const trainer = containers.find(isRewrittenByKatib);
  if (!collector || !trainer || hasStateVolume(spec, trainer)) return;

  const reportSeconds = isRaySubmitter
    ? Math.min(policy.reportTimeoutSeconds, rayReportSeconds())
    : policy.reportTimeoutSeconds;
  wrapTrainer(trainer, reportSeconds);

  // A sidecar that exits may be restarted. Jobs count that as a failure under OnFailure, and so may training operators.
  const mayExit = spec.restartPolicy === 'Never' && !isOfTrainingOperator;
  wrapCollector(collector, mayExit);
  const restrictions = requiredSecurityContext(collector, trainer, spec, isRestricted);
  if (Object.keys(restrictions).length > 0) {
    collector.securityContext = { ...mapAt(collector, 'securityContext'), ...restrictions };
  }

  spec.volumes = [...listAt(spec, 'volumes'), { name: STATE_VOLUME, emptyDir: {} }];
  spec.containers = containers.filter((container) => container !== collector);
  spec.initContainers = [
    ...listAt(spec, 'initContainers'),
    { ...collector, restartPolicy: 'Always' },
  ];
  const annotations = {
    ...mapAt(pod, 'metadata', 'annotations'),
    [POLICY_CHANGES_ANNOTATION]: 'collector',
  };
  pod.metadata = { ...mapAt(pod, 'metadata'), annotations };
}

/** Katib's own collector has no command, and has the trial's name as the value of its first flag. */
function isKatibCollector(
  { name, command, args, image }: JsonMap,
  trialName: Json | undefined,
  policy: PolicySettings,
): boolean {
  if (name !== collectorName('File') && name !== EVENTS_COLLECTOR) return false;
  return (
    command === undefined &&
    valueAt(args, 1) === trialName &&
    isKnownCollectorImage(policy, scalarText(image))
  );
}

function isRewrittenByKatib(container: JsonMap): boolean {
  const script = scalarText(valueAt(container, 'args', 0));
  return metricsFolderOf(container) !== '' && script.includes(KATIB_MARKER);
}

function metricsFolderOf(container: JsonMap): string {
  const mount = listAt(container, 'volumeMounts').find(
    (candidate) => valueAt(candidate, 'name') === METRICS_VOLUME,
  );
  return scalarText(valueAt(mount, 'mountPath'));
}

/** A second volume of that name, or a second mount at that path, would get the pod refused. */
function hasStateVolume(spec: JsonMap, trainer: JsonMap): boolean {
  return (
    listAt(spec, 'volumes').some((volume) => valueAt(volume, 'name') === STATE_VOLUME) ||
    listAt(trainer, 'volumeMounts').some((mount) => valueAt(mount, 'mountPath') === STATE_FOLDER)
  );
}

function wrapTrainer(trainer: JsonMap, reportSeconds: number): void {
  const shell = scalarText(valueAt(trainer, 'command', 0));
  const script = scalarText(valueAt(trainer, 'args', 0));
  // A wrapper from a hydrated template looks for Katib's own redirection, which then has to stay.
  const hasTemplateWrapper = script.includes(`${SCRIPT_NAME}()`);
  const redirectIndex = hasTemplateWrapper ? -1 : script.lastIndexOf(KATIB_REDIRECT);
  const collectsOutput = redirectIndex >= 0;
  const hasStopRules = false;
  const settings = [
    metricsFolderOf(trainer),
    stringAt(trainer, 'terminationMessagePath') ?? '/dev/termination-log',
    String(collectsOutput),
    String(hasStopRules),
    String(reportSeconds),
  ];
  trainer.command = [shell, '-c', WRAPPER_SCRIPT, SCRIPT_NAME, ...settings, shell, '-c'];
  if (collectsOutput) {
    const before = script.slice(0, redirectIndex);
    const after = script.slice(redirectIndex + KATIB_REDIRECT.length);
    trainer.args = [before + PIPE_REDIRECT + after];
  }
  trainer.volumeMounts = [...listAt(trainer, 'volumeMounts'), stateMount(STATE_FOLDER)];
}

function wrapCollector(collector: JsonMap, mayExit: boolean): void {
  const flags = listAt(collector, 'args').map(scalarText);
  collector.command =
    collector.name === EVENTS_COLLECTOR
      ? [...shellCommand(EVENTS_COLLECTOR_SCRIPT), 'python', '-c', TENSORFLOW_PROGRAM]
      : shellCommand(FILE_COLLECTOR_SCRIPT);
  collector.env = [
    { name: METRICS_PATH_ENV, value: flags[flags.indexOf('-path') + 1] ?? '' },
    { name: METRICS_FOLDER_ENV, value: metricsFolderOf(collector) },
    { name: MAY_EXIT_ENV, value: String(mayExit) },
  ];
  collector.volumeMounts = [
    ...listAt(collector, 'volumeMounts'),
    stateMount(STATE_FOLDER),
    stateMount(PROCESS_FOLDER),
  ];
}

/** Gives the fields that the collector's securityContext needs for the pod to be admitted and to start. */
function requiredSecurityContext(
  collector: JsonMap,
  trainer: JsonMap,
  spec: JsonMap,
  isRestricted: boolean,
): JsonMap {
  const effective = { ...mapAt(spec, 'securityContext'), ...mapAt(collector, 'securityContext') };
  const required: JsonMap = {};
  if (isRestricted) {
    required.allowPrivilegeEscalation = false;
    required.capabilities = { drop: ['ALL'] };
    required.runAsNonRoot = true;
  }
  // Katib's images run as root. Where that is forbidden, the kubelet starts them only as a named user.
  const mustNotBeRoot = isRestricted || effective.runAsNonRoot === true;
  if (mustNotBeRoot && effective.runAsUser === undefined) {
    required.runAsUser = numberAt(trainer, 'securityContext', 'runAsUser') || NOBODY;
  }
  if (isRestricted && effective.seccompProfile === undefined) {
    required.seccompProfile = { type: 'RuntimeDefault' };
  }
  return required;
}
