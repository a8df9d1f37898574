/**
 * What the policy does to a pod that Katib's webhook has seen, for `preview` and the checks. They show no
 * proxy and no stop rules. A cluster test holds this to what an API server makes of the policy itself.
 */
import { CHANGED_ANNOTATION } from '../config/annotations';
import { knowsImage, type PolicySettings } from '../inventory/policy';
import { collectorName, METRICS_VOLUME } from '../katib/collector';
import { KATIB_TRIAL } from '../katib/labels';
import { NOBODY } from '../plan/collector/security-context';
import { raySeconds } from '../plan/collector/timeout';
import { TENSORFLOW } from '../scripts/report';
import { commandFor, SCRIPT_NAME } from '../scripts/shell';
import { asText, at, isMap, type JsonMap, listAt, mapAt, numberAt, stringAt } from '../text/json';
import { EVENTS_COLLECTOR_SCRIPT, FILE_COLLECTOR_SCRIPT } from './collector';
import {
  MAY_LEAVE,
  KATIB_MARKER,
  KATIB_REDIRECT,
  METRICS_FOLDER,
  METRICS_PATH,
  PROCESS_FOLDER,
  STATE_FOLDER,
  STATE_VOLUME,
} from './places';
import { PIPE_REDIRECT, WRAPPER_SCRIPT } from './wrapper';

const EVENTS_COLLECTOR = collectorName('TensorFlowEvent');
const stateMount = (mountPath: string) => ({ name: STATE_VOLUME, mountPath });

/** What the policy would learn from the pod's namespace, and from what its operator adds. */
interface Surroundings {
  isRestricted: boolean;
  isOfTrainingOperator: boolean;
  isRaySubmitter: boolean;
}

/** Edits a pod template in place. */
export function admitByPolicy(
  pod: JsonMap,
  policy: PolicySettings,
  { isRestricted, isOfTrainingOperator, isRaySubmitter }: Surroundings,
): void {
  const spec = mapAt(pod, 'spec');
  const containers = listAt(spec, 'containers').filter(isMap);
  const trialName = at(pod, 'metadata', 'labels', KATIB_TRIAL);
  const collector = containers.find(
    ({ name, command, args, image }) =>
      (name === collectorName('File') || name === EVENTS_COLLECTOR) &&
      command === undefined &&
      at(args, 1) === trialName &&
      knowsImage(policy, asText(image)),
  );
  const trainer = containers.find(
    (container) =>
      metricsFolderOf(container) && asText(at(container, 'args', 0)).includes(KATIB_MARKER),
  );
  if (!collector || !trainer || hasStateVolume(spec, trainer)) return;

  const mayLeave = spec.restartPolicy === 'Never' && !isOfTrainingOperator;
  const restrictions = restrictionsOf(collector, trainer, spec, isRestricted);
  wrapTrainer(
    trainer,
    Math.min(policy.reportTimeoutSeconds, isRaySubmitter ? raySeconds() : Infinity),
  );
  wrapCollector(collector, mayLeave);
  if (Object.keys(restrictions).length > 0)
    collector.securityContext = { ...mapAt(collector, 'securityContext'), ...restrictions };
  spec.volumes = [...listAt(spec, 'volumes'), { name: STATE_VOLUME, emptyDir: {} }];
  spec.containers = containers.filter((container) => container !== collector);
  spec.initContainers = [
    ...listAt(spec, 'initContainers'),
    { ...collector, restartPolicy: 'Always' },
  ];
  const annotations = {
    ...mapAt(pod, 'metadata', 'annotations'),
    [CHANGED_ANNOTATION]: 'collector',
  };
  pod.metadata = { ...mapAt(pod, 'metadata'), annotations };
}

function metricsFolderOf(container: JsonMap): string {
  const mount = listAt(container, 'volumeMounts').find((one) => at(one, 'name') === METRICS_VOLUME);
  return asText(at(mount, 'mountPath'));
}

function hasStateVolume(spec: JsonMap, trainer: JsonMap): boolean {
  return (
    listAt(spec, 'volumes').some((volume) => at(volume, 'name') === STATE_VOLUME) ||
    listAt(trainer, 'volumeMounts').some((mount) => at(mount, 'mountPath') === STATE_FOLDER)
  );
}

function wrapTrainer(trainer: JsonMap, reportSeconds: number): void {
  const shell = asText(at(trainer, 'command', 0));
  const script = asText(at(trainer, 'args', 0));
  const redirect = script.includes(`${SCRIPT_NAME}()`) ? -1 : script.lastIndexOf(KATIB_REDIRECT);
  const settings = [
    metricsFolderOf(trainer),
    stringAt(trainer, 'terminationMessagePath') ?? '/dev/termination-log',
    String(redirect >= 0),
    'false',
    String(reportSeconds),
  ];
  trainer.command = [shell, '-c', WRAPPER_SCRIPT, SCRIPT_NAME, ...settings, shell, '-c'];
  if (redirect >= 0)
    trainer.args = [
      script.slice(0, redirect) + PIPE_REDIRECT + script.slice(redirect + KATIB_REDIRECT.length),
    ];
  trainer.volumeMounts = [...listAt(trainer, 'volumeMounts'), stateMount(STATE_FOLDER)];
}

function wrapCollector(collector: JsonMap, mayLeave: boolean): void {
  const flags = listAt(collector, 'args').map(asText);
  collector.command =
    collector.name === EVENTS_COLLECTOR
      ? [...commandFor(EVENTS_COLLECTOR_SCRIPT), 'python', '-c', TENSORFLOW]
      : commandFor(FILE_COLLECTOR_SCRIPT);
  collector.env = [
    { name: METRICS_PATH, value: flags[flags.indexOf('-path') + 1] ?? '' },
    { name: METRICS_FOLDER, value: metricsFolderOf(collector) },
    { name: MAY_LEAVE, value: String(mayLeave) },
  ];
  collector.volumeMounts = [
    ...listAt(collector, 'volumeMounts'),
    stateMount(STATE_FOLDER),
    stateMount(PROCESS_FOLDER),
  ];
}

function restrictionsOf(
  collector: JsonMap,
  trainer: JsonMap,
  spec: JsonMap,
  isRestricted: boolean,
): JsonMap {
  const effective = { ...mapAt(spec, 'securityContext'), ...mapAt(collector, 'securityContext') };
  const mustNotBeRoot = isRestricted || effective.runAsNonRoot === true;
  const needsUser = mustNotBeRoot && effective.runAsUser === undefined;
  const needsSeccomp = isRestricted && effective.seccompProfile === undefined;
  return {
    ...(isRestricted && {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
      runAsNonRoot: true,
    }),
    ...(needsUser && { runAsUser: numberAt(trainer, 'securityContext', 'runAsUser') || NOBODY }),
    ...(needsSeccomp && { seccompProfile: { type: 'RuntimeDefault' } }),
  };
}
