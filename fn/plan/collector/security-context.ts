/** The collector's `securityContext`, which has to pass the same admission rules as the trainer's. */
import type { OpenShift } from '../../inventory/openshift';
import { type JsonMap, listAt, numberAt, valueAt } from '../../text/json';

/** The ID of the user `nobody`. */
export const NOBODY = 65534;

/**
 * Adds `runAsUser` where `runAsNonRoot` is set and no other user is named. Katib's images run as root,
 * so the kubelet would refuse to start the collector. On OpenShift the user has to be in the
 * namespace's range. If the input does not show that range, OpenShift is left to choose the user.
 */
export function withUserIfNeeded(
  context: JsonMap,
  podContext: JsonMap,
  openShift: OpenShift | undefined,
): JsonMap {
  const mustNotBeRoot = (context.runAsNonRoot ?? podContext.runAsNonRoot) === true;
  const namesNonRootUser = Boolean(context.runAsUser ?? podContext.runAsUser);
  if (!mustNotBeRoot || namesNonRootUser) return context;
  const runAsUser = openShift ? openShift.firstUser : NOBODY;
  return runAsUser ? { ...context, runAsUser } : context;
}

/** A context with the restrictions of the primary container's context, and none of its privileges. */
export function derivedSecurityContext(primary: JsonMap): JsonMap {
  const derived: JsonMap = {};
  if (primary.allowPrivilegeEscalation === false) derived.allowPrivilegeEscalation = false;
  const drop = listAt(primary, 'capabilities', 'drop');
  if (drop.length > 0) derived.capabilities = { drop };
  if (primary.readOnlyRootFilesystem === true) derived.readOnlyRootFilesystem = true;
  if (primary.runAsNonRoot === true) derived.runAsNonRoot = true;
  for (const field of ['runAsUser', 'runAsGroup']) {
    const id = numberAt(primary, field);
    // The ID 0 is root's, which is a privilege.
    if (id) derived[field] = id;
  }
  for (const field of ['seccompProfile', 'appArmorProfile']) {
    const profile = valueAt(primary, field);
    if (profile && valueAt(profile, 'type') !== 'Unconfined') derived[field] = profile;
  }
  return derived;
}

/**
 * Gives a collector that runs as root the capability DAC_OVERRIDE back, if the context drops it. The
 * trainer's image may have a user of its own, whose private files root could not otherwise read.
 * Katib's own collector can read them.
 */
export function withAccessToAllFiles(context: JsonMap, podContext: JsonMap): JsonMap {
  const { runAsUser, runAsNonRoot } = { ...podContext, ...context };
  const runsAsRoot = runAsUser === undefined && runAsNonRoot !== true;
  const drop = listAt(context, 'capabilities', 'drop');
  const dropsOverride = drop.includes('ALL') || drop.includes('DAC_OVERRIDE');
  if (!runsAsRoot || !dropsOverride) return context;

  const capabilities: JsonMap = {};
  const stillDropped = drop.filter((name) => name !== 'DAC_OVERRIDE');
  if (stillDropped.length > 0) capabilities.drop = stillDropped;
  capabilities.add = ['DAC_OVERRIDE'];
  return { ...context, capabilities };
}
