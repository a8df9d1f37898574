import { at, type JsonMap, listAt, numberAt } from '../../text/json';

const NOBODY = 65534;

/** The primary container's restrictions, without any of its privileges. `pod` is the pod's own context. */
export function derivedSecurityContext(primary: JsonMap, pod: JsonMap): JsonMap {
  const mustNotBeRoot = primary.runAsNonRoot === true || pod.runAsNonRoot === true;
  // Katib's images run as root, so the kubelet would not start them without a user to run as.
  const fallbackUser = mustNotBeRoot && !numberAt(pod, 'runAsUser') ? NOBODY : undefined;
  const user = numberAt(primary, 'runAsUser') || fallbackUser;
  const group = numberAt(primary, 'runAsGroup');
  const drop = listAt(primary, 'capabilities', 'drop');
  const confining = ['seccompProfile', 'appArmorProfile'].flatMap((field) => {
    const profile = at(primary, field);
    return profile && at(profile, 'type') !== 'Unconfined' ? [[field, profile] as const] : [];
  });
  return {
    ...(primary.allowPrivilegeEscalation === false && { allowPrivilegeEscalation: false }),
    ...(drop.length > 0 && { capabilities: { drop } }),
    ...(primary.readOnlyRootFilesystem === true && { readOnlyRootFilesystem: true }),
    ...(primary.runAsNonRoot === true && { runAsNonRoot: true }),
    ...(user && { runAsUser: user }),
    ...(group && { runAsGroup: group }),
    ...Object.fromEntries(confining),
  };
}
