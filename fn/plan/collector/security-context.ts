import { at, type JsonMap, listAt, numberAt } from '../../text/json';

const NOBODY = 65534;

/** Katib's images run as root, so where that is forbidden the kubelet starts them only as a named user. */
export function withUserIfNeeded(context: JsonMap, pod: JsonMap): JsonMap {
  const mustNotBeRoot = (context.runAsNonRoot ?? pod.runAsNonRoot) === true;
  return mustNotBeRoot && !(context.runAsUser ?? pod.runAsUser)
    ? { ...context, runAsUser: NOBODY }
    : context;
}

/** The primary container's restrictions, without any of its privileges.  */
export function derivedSecurityContext(primary: JsonMap): JsonMap {
  const user = numberAt(primary, 'runAsUser');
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
