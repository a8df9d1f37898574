/**
 * The policy's CEL variables, which hold its decisions and the new values that patches.ts writes. The API
 * server evaluates a variable only when an expression needs it. The variables' names, and the `//` comments
 * inside the CEL, are printed with the policy.
 */
import { KATIB_IMAGE, type PolicySettings } from '../inventory/policy';
import { ISTIO_EXCLUDED_PORTS, ISTIO_STATUS, PROXY_CONTAINER, QUIT_PATH } from '../istio/keys';
import { collectorName, METRICS_VOLUME } from '../katib/collector';
import { KATIB_TRIAL, TRAINING_JOB_NAME } from '../katib/labels';
import { NOBODY } from '../plan/collector/security-context';
import { rayReportSeconds } from '../plan/collector/timeout';
import { TENSORFLOW_PROGRAM } from '../scripts/report';
import { SCRIPT_NAME } from '../scripts/shell';
import { cel, scriptLiteral, stringListLiteral, stringLiteral } from './cel';
import { EVENTS_COLLECTOR_SCRIPT, FILE_COLLECTOR_SCRIPT } from './collector';
import {
  KATIB_MARKER,
  KATIB_REDIRECT,
  MAY_EXIT_ENV,
  METRICS_FOLDER_ENV,
  METRICS_PATH_ENV,
  POD_SECURITY_ENFORCE_LABEL,
  STATE_FOLDER,
  STATE_VOLUME,
} from './names';
import { PIPE_REDIRECT, WRAPPER_SCRIPT } from './wrapper';

/** From the name of each variable to its CEL expression. */
export type Variables = Record<string, string>;

const FILE_COLLECTOR = collectorName('File');
const EVENTS_COLLECTOR = collectorName('TensorFlowEvent');

export function settingsVariables(settings: PolicySettings): Variables {
  return {
    reportTimeoutSeconds: String(settings.reportTimeoutSeconds),
    reportsDirectly: String(settings.reportsDirectly),
    otherCollectorImages: stringListLiteral(settings.otherCollectorImages),
  };
}

export const SCRIPT_VARIABLES: Variables = {
  wrapperScript: scriptLiteral(WRAPPER_SCRIPT),
  fileCollectorScript: scriptLiteral(FILE_COLLECTOR_SCRIPT),
  eventsCollectorScript: scriptLiteral(EVENTS_COLLECTOR_SCRIPT),
  eventsProgram: scriptLiteral(TENSORFLOW_PROGRAM),
};

/** These variables read what Katib's webhook has done to the pod. */
export const KATIB_VARIABLES: Variables = {
  trialName: cel`
    // Empty for a pod of no trial, and before Katib's webhook has run.
    object.metadata.?labels[?${stringLiteral(KATIB_TRIAL)}].orValue('')`,
  collectorIndex: cel`
    // Katib's own collector has no command, and the trial's name as its first flag.
    // Another build of it may have no shell, so its image has to be a known one.
    object.spec.containers.map(container,
      container.name in ${stringListLiteral([FILE_COLLECTOR, EVENTS_COLLECTOR])} &&
      !has(container.command) &&
      container.?args[?1].orValue('') == variables.trialName &&
      (container.image.matches(r'${KATIB_IMAGE.source.replaceAll('\\/', '/')}') ||
        container.image in variables.otherCollectorImages)
    ).indexOf(true)`,
  trainerIndex: cel`
    // The container whose command the webhook has rewritten.
    object.spec.containers.map(container,
      container.?volumeMounts.orValue([]).exists(mount, mount.name == ${stringLiteral(METRICS_VOLUME)}) &&
      container.?command.orValue([]) in [['sh', '-c'], ['bash', '-c']] &&
      container.?args[?0].orValue('').contains(${stringLiteral(KATIB_MARKER)})
    ).indexOf(true)`,
  collector: cel`object.spec.containers[variables.collectorIndex]`,
  trainer: cel`object.spec.containers[variables.trainerIndex]`,
  // Whether the pod gets the wrapper and the collector's script.
  getsHandover: cel`
    variables.collectorIndex >= 0 && variables.trainerIndex >= 0 &&
    // A second volume of that name, or mount at that path, would get the pod refused.
    !object.spec.volumes.exists(volume, volume.name == ${stringLiteral(STATE_VOLUME)}) &&
    ![variables.trainer, variables.collector].exists(container,
      container.volumeMounts.exists(mount, mount.mountPath == ${stringLiteral(STATE_FOLDER)}))`,
  metricsFolder: cel`
    variables.trainer.volumeMounts.filter(mount, mount.name == ${stringLiteral(METRICS_VOLUME)})[0].mountPath`,
  readsEvents: cel`variables.collector.name == ${stringLiteral(EVENTS_COLLECTOR)}`,
  flags: cel`variables.collector.args.map(flag, string(flag))`,
  firstStopFlag: cel`
    // The flags for early stopping come last.
    '-stop-rule' in variables.flags ? variables.flags.indexOf('-stop-rule') : size(variables.flags)`,
  reportFlags: cel`variables.flags.transformList(i, flag, i < variables.firstStopFlag, flag)`,
  stopFlags: cel`
    // TensorFlow's collector has none of them, and would refuse to start.
    variables.flags.transformList(i, flag, i >= variables.firstStopFlag && !variables.readsEvents, flag)`,
  katibScript: cel`string(variables.trainer.args[0])`,
  redirectIndex: cel`
    // Where Katib sends the output to its file. A wrapper from a template looks for that very file.
    variables.katibScript.contains(${stringLiteral(`${SCRIPT_NAME}()`)})
      ? -1
      : variables.katibScript.lastIndexOf(${stringLiteral(KATIB_REDIRECT)})`,
};

/** These variables read what Istio's injector has done to the pod. */
export const ISTIO_VARIABLES: Variables = {
  isInjected: cel`object.metadata.?annotations[?${stringLiteral(ISTIO_STATUS)}].hasValue()`,
  classicProxyIndex: cel`
    variables.isInjected
      ? object.spec.containers.map(container, container.name == ${stringLiteral(PROXY_CONTAINER)}).indexOf(true)
      : -1`,
  keepsClassicProxy: cel`
    // A command that quits the proxy has seen to its end. A native one would be started again,
    // and that can count against the job's backoffLimit.
    variables.classicProxyIndex >= 0 &&
    object.spec.containers.exists(container,
      container.name != ${stringLiteral(PROXY_CONTAINER)} &&
      (container.?command.orValue([]) + container.?args.orValue([]))
        .exists(word, word.contains(${stringLiteral(QUIT_PATH)})))`,
  movesProxy: cel`variables.classicProxyIndex >= 0 && !variables.keepsClassicProxy`,
  passesProxyBy: cel`
    // Once a proxy has quit, only the ports that pass it by get out.
    variables.getsHandover && variables.isInjected &&
    (variables.reportsDirectly || variables.keepsClassicProxy)`,
  redirectorIndex: cel`
    // The init container that sends the pod's traffic to the proxy.
    object.spec.?initContainers.orValue([]).map(container, container.name == 'istio-init').indexOf(true)`,
  portsExcludedSoFar: cel`
    variables.redirectorIndex >= 0
      ? object.spec.initContainers[variables.redirectorIndex].args.transformList(i, word,
          i > 0 && object.spec.initContainers[variables.redirectorIndex].args[i - 1] == '-o', string(word)
        ).join(',')
      : string(object.metadata.annotations[?${stringLiteral(ISTIO_EXCLUDED_PORTS)}].orValue(''))`,
  excludedPorts: cel`
    // Those, and the ports of the database manager and the early-stopping service.
    ([variables.portsExcludedSoFar].filter(ports, ports != '') +
      variables.flags.transformList(i, address,
        i > 0 && variables.flags[i - 1] in ['-s-db', '-s-earlystop'],
        address.substring(address.lastIndexOf(':') + 1))
    ).join(',')`,
};

/** These variables hold the values that the patch writes, and the paths that it writes them to. */
export const PATCH_VARIABLES: Variables = {
  reportSeconds: cel`
    // KubeRay calls a job Complete 300 s after it has ended, so all three tries of its submitter must fit in that.
    variables.trainer.?env.orValue([]).exists(variable, variable.name == 'RAY_JOB_SUBMISSION_ID')
      ? [variables.reportTimeoutSeconds, ${rayReportSeconds()}].min()
      : variables.reportTimeoutSeconds`,
  trainerCommand: cel`
    [
      string(variables.trainer.command[0]), '-c', variables.wrapperScript, ${stringLiteral(SCRIPT_NAME)},
      string(variables.metricsFolder),
      // Tekton reads its own results from the termination message.
      variables.trainer.terminationMessagePath.startsWith('/tekton/')
        ? '/dev/null'
        : string(variables.trainer.terminationMessagePath),
      string(variables.redirectIndex >= 0),
      string(size(variables.stopFlags) > 0),
      string(variables.reportSeconds),
      string(variables.trainer.command[0]), '-c'
    ]`,
  trainerScript: cel`
    // Katib's own, but that the output goes to the wrapper's pipe.
    variables.redirectIndex < 0 ? variables.katibScript :
      variables.katibScript.substring(0, variables.redirectIndex) +
      ${stringLiteral(PIPE_REDIRECT)} +
      variables.katibScript.substring(variables.redirectIndex + size(${stringLiteral(KATIB_REDIRECT)}))`,
  collectorCommand: cel`
    variables.readsEvents
      ? ['sh', '-c', variables.eventsCollectorScript, ${stringLiteral(SCRIPT_NAME)}, 'python', '-c', variables.eventsProgram]
      : ['sh', '-c', variables.fileCollectorScript, ${stringLiteral(SCRIPT_NAME)}]`,
  collectorVariables: cel`
    [
      {'name': ${stringLiteral(METRICS_PATH_ENV)}, 'value': variables.flags[variables.flags.indexOf('-path') + 1]},
      {'name': ${stringLiteral(METRICS_FOLDER_ENV)}, 'value': string(variables.metricsFolder)},
      // A sidecar that leaves may be started again. Jobs count that under OnFailure, and training operators under ExitCode.
      {'name': ${stringLiteral(MAY_EXIT_ENV)}, 'value': string(
        object.spec.restartPolicy == 'Never' && !(${stringLiteral(TRAINING_JOB_NAME)} in object.metadata.labels))}
    ]`,
  isRestricted: cel`namespaceObject.metadata.labels[?${stringLiteral(POD_SECURITY_ENFORCE_LABEL)}].orValue('') == 'restricted'`,
  collectorContext: cel`variables.collector.?securityContext.orValue({})`,
  podContext: cel`object.spec.?securityContext.orValue({})`,
  trainerUser: cel`variables.trainer.?securityContext.?runAsUser.orValue(0)`,
  collectorNeedsUser: cel`
    // Katib's images run as root. Where that is forbidden, the kubelet starts them only as a named user.
    (variables.isRestricted ||
      variables.collectorContext.?runAsNonRoot.or(variables.podContext.?runAsNonRoot).orValue(false)) &&
    !has(variables.collectorContext.runAsUser) && !has(variables.podContext.runAsUser)`,
  collectorNeedsSeccomp: cel`
    variables.isRestricted &&
    !has(variables.collectorContext.seccompProfile) && !has(variables.podContext.seccompProfile)`,
  restrictions: cel`
    // As the trainer's user, the collector can read all that the trainer writes.
    {
      'allowPrivilegeEscalation': dyn(false),
      'capabilities': dyn({'drop': ['ALL']}),
      'runAsNonRoot': dyn(true),
      'runAsUser': dyn(variables.trainerUser > 0 ? variables.trainerUser : ${NOBODY}),
      'seccompProfile': dyn({'type': 'RuntimeDefault'})
    }.transformMap(field, setting,
      field == 'runAsUser' ? variables.collectorNeedsUser :
      field == 'seccompProfile' ? variables.collectorNeedsSeccomp :
      variables.isRestricted,
      setting)`,
  changes: cel`
    (variables.getsHandover ? ['collector'] : []) +
    (variables.movesProxy ? ['proxy'] : []) +
    (variables.passesProxyBy ? ['ports'] : [])`,
  trainerPath: cel`'/spec/containers/' + string(variables.trainerIndex)`,
  collectorPath: cel`'/spec/containers/' + string(variables.collectorIndex)`,
  proxyPath: cel`'/spec/containers/' + string(variables.classicProxyIndex)`,
  collectorPathAfterProxy: cel`
    variables.movesProxy && variables.classicProxyIndex < variables.collectorIndex
      ? '/spec/containers/' + string(variables.collectorIndex - 1)
      : variables.collectorPath`,
};
