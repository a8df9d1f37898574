import type { OpenShift } from '../../inventory/openshift';
import { at, type JsonMap, listAt, numberAt } from '../../text/json';

export const NOBODY = 65534;

/**
 * Katib's images run as root, so where that is forbidden the kubelet starts them only as a named user.
 * OpenShift names one itself.
 */
export function withUserIfNeeded(
  context: JsonMap,
  pod: JsonMap,
  openShift: OpenShift | undefined,
): JsonMap {
  const mustNotBeRoot = (context.runAsNonRoot ?? pod.runAsNonRoot) === true;
  const runAsUser = openShift ? openShift.firstUser : NOBODY;
  return mustNotBeRoot && runAsUser && !(context.runAsUser ?? pod.runAsUser)
    ? { ...context, runAsUser }
    : context;
}

/** The primary container's restrictions, without any of its privileges. */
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

/** Without its capabilities, root cannot read what the image's own user keeps to itself. Katib's collector can. */
export function readingAnyFile(context: JsonMap, pod: JsonMap): JsonMap {
  const { runAsUser, runAsNonRoot } = { ...pod, ...context };
  const isRoot = runAsUser === undefined && runAsNonRoot !== true;
  const drop = listAt(context, 'capabilities', 'drop');
  if (!isRoot || !(drop.includes('ALL') || drop.includes('DAC_OVERRIDE'))) return context;
  const others = drop.filter((name) => name !== 'DAC_OVERRIDE');
  return {
    ...context,
    capabilities: { ...(others.length > 0 && { drop: others }), add: ['DAC_OVERRIDE'] },
  };
}
