/** Kubernetes' Pod Security Standards, as of 1.34. */
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  scalarText,
  valueAt,
} from '../../text/json';
import { containersOf } from '../../workloads/pod';
import type { Need } from './need';

const BASELINE_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'MKNOD',
  'NET_BIND_SERVICE',
  'SETFCAP',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];
const SAFE_SYSCTLS = [
  'kernel.shm_rmid_forced',
  'net.ipv4.ip_local_port_range',
  'net.ipv4.ip_local_reserved_ports',
  'net.ipv4.ip_unprivileged_port_start',
  'net.ipv4.ping_group_range',
  'net.ipv4.tcp_syncookies',
  'net.ipv4.tcp_fin_timeout',
  'net.ipv4.tcp_keepalive_time',
  'net.ipv4.tcp_keepalive_intvl',
  'net.ipv4.tcp_keepalive_probes',
  'net.ipv4.tcp_rmem',
  'net.ipv4.tcp_wmem',
];
const SELINUX_TYPES = [
  '',
  'container_t',
  'container_init_t',
  'container_kvm_t',
  'container_engine_t',
];
const RESTRICTED_VOLUME_TYPES = [
  'configMap',
  'csi',
  'downwardAPI',
  'emptyDir',
  'ephemeral',
  'image',
  'persistentVolumeClaim',
  'projected',
  'secret',
];

/**
 * The controls of a level. Each key says what is needed, in the words of the finding. Its function
 * returns true if `subject`, which is the pod's spec or one container, violates the control.
 */
type Controls = Record<string, (subject: JsonMap, podSpec: JsonMap) => boolean>;

function securityField(subject: JsonMap, ...path: string[]): Json | undefined {
  return valueAt(subject, 'securityContext', ...path);
}

/** A container inherits from the pod the fields that it does not set. */
function effectiveSecurityField(
  container: JsonMap,
  podSpec: JsonMap,
  ...path: string[]
): Json | undefined {
  return securityField(container, ...path) ?? securityField(podSpec, ...path);
}

function addsOtherCapabilities(container: JsonMap, allowed: readonly Json[]): boolean {
  return listAt(securityField(container, 'capabilities', 'add')).some(
    (name) => !allowed.includes(name),
  );
}

const BASELINE_POD_AND_CONTAINER: Controls = {
  'no hostProcess': (subject) => securityField(subject, 'windowsOptions', 'hostProcess') === true,
  'no Unconfined profile': (subject) =>
    ['seccompProfile', 'appArmorProfile'].some(
      (key) => securityField(subject, key, 'type') === 'Unconfined',
    ),
  'the usual seLinuxOptions': (subject) => {
    const { type, user, role } = mapAt(securityField(subject, 'seLinuxOptions'));
    return (
      !SELINUX_TYPES.includes(scalarText(type)) ||
      scalarText(user) !== '' ||
      scalarText(role) !== ''
    );
  },
};
const BASELINE_POD: Controls = {
  ...BASELINE_POD_AND_CONTAINER,
  'no host namespaces': (podSpec) =>
    [podSpec.hostNetwork, podSpec.hostPID, podSpec.hostIPC].includes(true),
  'no hostPath volumes': (podSpec) =>
    listAt(podSpec, 'volumes').some((volume) => valueAt(volume, 'hostPath')),
  'only safe sysctls': (podSpec) =>
    listAt(securityField(podSpec, 'sysctls'))
      .map((sysctl) => scalarText(valueAt(sysctl, 'name')).replaceAll('/', '.'))
      .some((name) => !SAFE_SYSCTLS.includes(name)),
};
const BASELINE_CONTAINER: Controls = {
  ...BASELINE_POD_AND_CONTAINER,
  'privileged: false': (container) => securityField(container, 'privileged') === true,
  'no unusual capabilities': (container) => addsOtherCapabilities(container, BASELINE_CAPABILITIES),
  'no hostPort': (container) =>
    listAt(container, 'ports').some((port) => valueAt(port, 'hostPort')),
  'the default procMount': (container, podSpec) =>
    securityField(container, 'procMount') === 'Unmasked' && podSpec.hostUsers !== false,
};

const RESTRICTED_POD_AND_CONTAINER: Controls = {
  'a runAsUser other than 0': (subject) => securityField(subject, 'runAsUser') === 0,
};
const RESTRICTED_POD: Controls = {
  ...BASELINE_POD,
  ...RESTRICTED_POD_AND_CONTAINER,
  // A volume's key beside `name` is its type. The baseline control already reports a hostPath.
  'only the volume types that this level allows': (podSpec) =>
    listAt(podSpec, 'volumes')
      .flatMap((volume) => Object.keys(mapAt(volume)))
      .some(
        (key) => key !== 'name' && key !== 'hostPath' && !RESTRICTED_VOLUME_TYPES.includes(key),
      ),
};
const RESTRICTED_CONTAINER: Controls = {
  ...BASELINE_CONTAINER,
  ...RESTRICTED_POD_AND_CONTAINER,
  'allowPrivilegeEscalation: false': (container) =>
    securityField(container, 'allowPrivilegeEscalation') !== false,
  'capabilities.drop: [ALL]': (container) =>
    !listAt(securityField(container, 'capabilities', 'drop')).includes('ALL'),
  'no added capability but NET_BIND_SERVICE': (container) =>
    addsOtherCapabilities(container, ['NET_BIND_SERVICE']),
  'runAsNonRoot: true': (container, podSpec) =>
    effectiveSecurityField(container, podSpec, 'runAsNonRoot') !== true ||
    securityField(podSpec, 'runAsNonRoot') === false,
  'a seccompProfile': (container, podSpec) =>
    isAbsent(effectiveSecurityField(container, podSpec, 'seccompProfile', 'type')),
};

const LEVELS = {
  baseline: { pod: BASELINE_POD, container: BASELINE_CONTAINER },
  restricted: { pod: RESTRICTED_POD, container: RESTRICTED_CONTAINER },
};

/** What a pod and its containers lack to pass a Pod Security level. */
export function* findSecurityNeeds(pod: JsonMap, level: string): Iterable<Need> {
  if (level !== 'baseline' && level !== 'restricted') return;
  const podSpec = mapAt(pod, 'spec');
  for (const [what, isViolated] of Object.entries(LEVELS[level].pod)) {
    if (isViolated(podSpec, podSpec)) yield { part: 'the pod', what };
  }
  for (const container of containersOf(podSpec)) {
    for (const [what, isViolated] of Object.entries(LEVELS[level].container)) {
      if (isViolated(container, podSpec)) yield { part: scalarText(container.name), what };
    }
  }
}
