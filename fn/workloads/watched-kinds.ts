/** Katib's controller needs rights to a kind of job, and notices a job's end only if katib-config listed the kind when it started. */
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { showsWholeConfig } from '../katib/katib-config';
import { verbsLacking } from '../katib/rights';
import type { Resource } from '../krm/resource';
import { groupOf } from '../krm/stored-resource';
import { deepAt, entered } from '../text/embedded';
import { asText, at, type JsonMap, listAt, mapAt } from '../text/json';
import { builtInKinds, type JobKind } from './job-kinds';
import { templateReference } from './templates';

/** The rights that Katib ships with for each kind that it watches. */
const VERBS = ['get', 'list', 'watch', 'create', 'delete'];

export const WATCHED = ['data', KATIB_CONFIG_KEY, 'init', 'controller', 'trialResources'];

/** As `KIND.VERSION.GROUP`, with the edits so far. Undefined if the input does not show them. */
export function watchedKinds(inventory: Inventory): string[] | undefined {
  const resource = katibConfigIn(inventory)?.resource;
  const listed = listAt(deepAt(resource && inventory.current(resource), WATCHED)).map(asText);
  return listed.length > 0 ? listed : showsWholeConfig(inventory) ? ['Job.v1.batch'] : undefined;
}

/** A kind of job that the controller is not ready for. */
export interface UnwatchedKind {
  /** As katib-config lists it. */
  entry: string;
  isUnlisted: boolean;
  /** What its role lacks, in words. */
  lacks: string[];
  /** The rule that grants all that it needs. Only of the kinds that we know is that sure. */
  rule: JsonMap | undefined;
}

/** Of an Experiment's or a Trial's job, with the edits so far. */
export function unwatchedKind(owner: Resource, inventory: Inventory): UnwatchedKind | undefined {
  const { configMap, key = '' } = templateReference(owner, inventory) ?? {};
  const { trialTemplate, runSpec } = mapAt(owner.source, 'spec');
  const job =
    at(trialTemplate, 'trialSpec') ?? runSpec ?? entered(at(configMap?.source, 'data', key));
  const kind = asText(at(job, 'kind'));
  if (kind === '') return undefined;
  const apiVersion = asText(at(job, 'apiVersion'));
  const group = groupOf(apiVersion);
  const entry = `${kind}.${apiVersion.replace(/^.*\//, '')}.${group}`;
  const rows = builtInKinds(job);
  // A watch sees an object in whichever version it was made, unless versions belong to different operators.
  const isVersioned = rows.some(({ version }) => version !== undefined);
  const covers = (other: string) =>
    isVersioned ? other === entry : other.replace(/\.\w+\./, '/') === `${kind}/${group}`;
  const isUnlisted = watchedKinds(inventory)?.some(covers) === false;
  const [row] = rows;
  const lacks = rightsLacking(group, row, inventory);
  if (!isUnlisted && lacks.length === 0) return undefined;
  const rule = row && { apiGroups: [group], resources: resourcesOf(row), verbs: VERBS };
  return { entry, isUnlisted, lacks, rule };
}

const pluralOf = ({ kind }: JobKind) => `${kind.toLowerCase()}s`;

function resourcesOf(row: JobKind): string[] {
  return row.podOwner === undefined ? [pluralOf(row)] : [pluralOf(row), row.podOwner];
}

function rightsLacking(group: string, row: JobKind | undefined, inventory: Inventory): string[] {
  const lacking = (resource: string | undefined, verbs: string[]) => {
    const missing = verbsLacking(inventory, group, resource, verbs);
    return missing.length > 0
      ? [`${missing.join(', ')} ${resource ?? 'anything'} in ${group}`]
      : [];
  };
  const ofOwner = row?.podOwner === undefined ? [] : lacking(row.podOwner, ['get']);
  return [...lacking(row && pluralOf(row), VERBS), ...ofOwner];
}
