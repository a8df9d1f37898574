/** Kubernetes' Pod Security Standards, as of 1.34. */
import { asText, at, isAbsent, type Json, type JsonMap, listAt, mapAt } from '../../text/json';
import { containersOf } from '../../workloads/pod';
import type { Need } from './quota';

export const ENFORCED_LEVEL = 'pod-security.kubernetes.io/enforce';

const words = (text: string) => text.split(/\s+/);
const USUAL_CAPABILITIES =
  words(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE
  SETFCAP SETGID SETPCAP SETUID SYS_CHROOT`);
const SAFE_SYSCTL =
  /^(?:kernel\.shm_rmid_forced|net\.ipv4\.(?:ip_local_(?:port_range|reserved_ports)|ip_unprivileged_port_start|ping_group_range|tcp_(?:syncookies|fin_timeout|keepalive_(?:time|intvl|probes)|[rw]mem)))$/;
const SELINUX_TYPE = /^(?:container_(?:init_|kvm_|engine_)?t)?$/;
const PLAIN_VOLUMES = words(
  'name configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret',
);

/** What a level asks for, each with a test that the pod's spec or a container fails it. */
type Controls = Record<string, (subject: JsonMap, pod: JsonMap) => boolean>;

const own = (container: JsonMap, ...path: string[]) => at(container, 'securityContext', ...path);
const effective = (container: JsonMap, pod: JsonMap, ...path: string[]) =>
  own(container, ...path) ?? own(pod, ...path);
const addsBeyond = (container: JsonMap, allowed: readonly Json[]) =>
  listAt(own(container, 'capabilities', 'add')).some((name) => !allowed.includes(name));

/** These are fields of a pod and of a container alike. */
const OF_CONTEXTS: Controls = {
  'no hostProcess': (subject) => own(subject, 'windowsOptions', 'hostProcess') === true,
  'no Unconfined profile': (subject) =>
    ['seccompProfile', 'appArmorProfile'].some((key) => own(subject, key, 'type') === 'Unconfined'),
  'the usual seLinuxOptions': (subject) => {
    const { type, user, role } = mapAt(own(subject, 'seLinuxOptions'));
    return !SELINUX_TYPE.test(asText(type)) || Boolean(asText(user) + asText(role));
  },
};
const NOT_ROOT: Controls = {
  'a runAsUser other than 0': (subject) => own(subject, 'runAsUser') === 0,
};

const BASELINE_POD: Controls = {
  ...OF_CONTEXTS,
  'no host namespaces': (pod) => [pod.hostNetwork, pod.hostPID, pod.hostIPC].includes(true),
  'no hostPath volumes': (pod) => listAt(pod, 'volumes').some((volume) => at(volume, 'hostPath')),
  'only safe sysctls': (pod) =>
    listAt(own(pod, 'sysctls')).some(
      (item) => !SAFE_SYSCTL.test(asText(at(item, 'name')).replaceAll('/', '.')),
    ),
};
const BASELINE_CONTAINER: Controls = {
  ...OF_CONTEXTS,
  'privileged: false': (container) => own(container, 'privileged') === true,
  'no unusual capabilities': (container) => addsBeyond(container, USUAL_CAPABILITIES),
  'no hostPort': (container) => listAt(container, 'ports').some((port) => at(port, 'hostPort')),
  'the default procMount': (container, pod) =>
    own(container, 'procMount') === 'Unmasked' && pod.hostUsers !== false,
};

const RESTRICTED_POD: Controls = {
  ...BASELINE_POD,
  ...NOT_ROOT,
  'volumes of the plain kinds only': (pod) =>
    listAt(pod, 'volumes')
      .flatMap((volume) => Object.keys(mapAt(volume)))
      .some((key) => key !== 'hostPath' && !PLAIN_VOLUMES.includes(key)),
};
const RESTRICTED_CONTAINER: Controls = {
  ...BASELINE_CONTAINER,
  ...NOT_ROOT,
  'allowPrivilegeEscalation: false': (container) =>
    own(container, 'allowPrivilegeEscalation') !== false,
  'capabilities.drop: [ALL]': (container) =>
    !listAt(own(container, 'capabilities', 'drop')).includes('ALL'),
  'no added capability but NET_BIND_SERVICE': (container) =>
    addsBeyond(container, ['NET_BIND_SERVICE']),
  'runAsNonRoot: true': (container, pod) =>
    effective(container, pod, 'runAsNonRoot') !== true || own(pod, 'runAsNonRoot') === false,
  'a seccompProfile': (container, pod) =>
    isAbsent(effective(container, pod, 'seccompProfile', 'type')),
};

export function* securityNeeds(pod: JsonMap, level: string): Iterable<Need> {
  if (level !== 'baseline' && level !== 'restricted') return;
  const spec = mapAt(pod, 'spec');
  const unmet = (part: string, subject: JsonMap, controls: Controls) =>
    Object.entries(controls).flatMap(([what, fails]) =>
      fails(subject, spec) ? { part, what } : [],
    );
  const isBaseline = level === 'baseline';
  yield* unmet('the pod', spec, isBaseline ? BASELINE_POD : RESTRICTED_POD);
  for (const one of containersOf(spec))
    yield* unmet(asText(one.name), one, isBaseline ? BASELINE_CONTAINER : RESTRICTED_CONTAINER);
}
