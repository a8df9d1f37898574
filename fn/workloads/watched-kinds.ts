/**
 * Whether Katib's controller can run a kind of job. The controller needs RBAC rights to the kind. It also
 * notices the end of a job only if katib-config listed the kind when the controller started.
 */
import { findKatibConfig, KATIB_CONFIG_KEY } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { hasCompleteKatibConfig } from '../katib/katib-config';
import { findMissingVerbs } from '../katib/rights';
import type { Resource } from '../krm/resource';
import { groupOf } from '../krm/stored-resource';
import { expandedValueAt, expandEmbedded } from '../text/embedded';
import { type Json, type JsonMap, listAt, mapAt, scalarText, valueAt } from '../text/json';
import type { JobKind } from './job-kind-fields';
import { builtInKinds, pluralOf } from './job-kinds';
import { templateReference } from './templates';

/** The rights that Katib ships with for each kind that it watches. */
const VERBS = ['get', 'list', 'watch', 'create', 'delete'];

/** The path of the list of watched kinds in katib-config. It runs on into the YAML that the ConfigMap holds. */
export const WATCHED_KINDS_PATH = [
  'data',
  KATIB_CONFIG_KEY,
  'init',
  'controller',
  'trialResources',
];

/**
 * The kinds that the controller watches, each as `KIND.VERSION.GROUP`, after this run's edits so far.
 * Undefined if the input does not show them.
 */
export function watchedKinds(inventory: Inventory): string[] | undefined {
  const configMap = findKatibConfig(inventory)?.resource;
  const listed = listAt(
    expandedValueAt(configMap && inventory.current(configMap), WATCHED_KINDS_PATH),
  ).map(scalarText);
  if (listed.length > 0) return listed;
  // If katib-config lists no kind, Katib watches only Jobs.
  return hasCompleteKatibConfig(inventory) ? ['Job.v1.batch'] : undefined;
}

/** A kind of job that the controller does not watch, or lacks rights to. */
export interface UnwatchedKind {
  /** The kind as katib-config would list it: `KIND.VERSION.GROUP`. */
  entry: string;
  /** katib-config does not list the kind. */
  isUnlisted: boolean;
  /** The rights that the controller lacks, in words such as "get taskruns in tekton.dev". */
  missingRights: string[];
  /** The RBAC rule that grants all that the controller needs. It is known only for the kinds in JOB_KINDS. */
  rule: JsonMap | undefined;
}

/**
 * What the controller lacks to run the job of an Experiment or a Trial, after this run's edits so far.
 * Undefined if the input shows nothing lacking.
 */
export function findUnwatchedKind(
  owner: Resource,
  inventory: Inventory,
): UnwatchedKind | undefined {
  const job = findJob(owner, inventory);
  const kind = scalarText(valueAt(job, 'kind'));
  if (kind === '') return undefined;
  const apiVersion = scalarText(valueAt(job, 'apiVersion'));
  const group = groupOf(apiVersion);
  const version = apiVersion.replace(/^.*\//, '');
  const entry = `${kind}.${version}.${group}`;
  const rows = builtInKinds(job);

  // A watch on one version of a kind sees the objects of every version. The exception is a kind whose
  // versions belong to different operators, as MPIJob's do.
  const needsSameVersion = rows.some((row) => row.version !== undefined);
  const withoutVersion = (listed: string) => listed.replace(/\.\w+\./, '/');
  const coversJob = (listed: string) =>
    needsSameVersion ? listed === entry : withoutVersion(listed) === `${kind}/${group}`;
  const watched = watchedKinds(inventory);
  const isUnlisted = watched !== undefined && !watched.some(coversJob);

  const [row] = rows;
  const missingRights = describeMissingRights(group, row, inventory);
  if (!isUnlisted && missingRights.length === 0) return undefined;
  const rule = row && { apiGroups: [group], resources: neededResources(row), verbs: VERBS };
  return { entry, isUnlisted, missingRights, rule };
}

/** An Experiment's inline template, a Trial's job, or the template in the ConfigMap that an Experiment names. */
function findJob(owner: Resource, inventory: Inventory): Json | undefined {
  const { configMap, key = '' } = templateReference(owner, inventory) ?? {};
  const { trialTemplate, runSpec } = mapAt(owner.source, 'spec');
  return (
    valueAt(trialTemplate, 'trialSpec') ??
    runSpec ??
    expandEmbedded(valueAt(configMap?.source, 'data', key))
  );
}

function neededResources(row: JobKind): string[] {
  const resources = [pluralOf(row)];
  if (row.podOwnerResource !== undefined) resources.push(row.podOwnerResource);
  return resources;
}

/** Without a row the name of the job's resource is not known, so rights to any resource of the group count. */
function describeMissingRights(
  group: string,
  row: JobKind | undefined,
  inventory: Inventory,
): string[] {
  const needs = [{ resource: row && pluralOf(row), verbs: VERBS }];
  if (row?.podOwnerResource !== undefined) {
    needs.push({ resource: row.podOwnerResource, verbs: ['get'] });
  }
  return needs.flatMap(({ resource, verbs }) => {
    const missing = findMissingVerbs(inventory, group, resource, verbs);
    if (missing.length === 0) return [];
    return `${missing.join(', ')} ${resource ?? 'anything'} in ${group}`;
  });
}
