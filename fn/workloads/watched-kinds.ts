/** Katib's controller notices the end of a job only if katib-config listed its kind when it started. */
import { KATIB_CONFIG_KEY, katibConfigIn } from '../inventory/config-maps';
import type { Inventory } from '../inventory/inventory';
import { showsWholeConfig } from '../katib/katib-config';
import type { Resource } from '../krm/resource';
import { groupOf } from '../krm/stored-resource';
import { deepAt, entered } from '../text/embedded';
import { asText, at, listAt, mapAt } from '../text/json';
import { JOB_KINDS } from './job-kinds';
import { templateReference } from './templates';

export const WATCHED = ['data', KATIB_CONFIG_KEY, 'init', 'controller', 'trialResources'];

/** As `KIND.VERSION.GROUP`, with the edits so far. Undefined if the input does not show them. */
export function watchedKinds(inventory: Inventory): string[] | undefined {
  const resource = katibConfigIn(inventory)?.resource;
  const listed = listAt(deepAt(resource && inventory.current(resource), WATCHED)).map(asText);
  return listed.length > 0 ? listed : showsWholeConfig(inventory) ? ['Job.v1.batch'] : undefined;
}

/** The kind of an Experiment's or a Trial's job, and the entry that it lacks. */
export function unwatchedKind(owner: Resource, inventory: Inventory) {
  const { configMap, key = '' } = templateReference(owner, inventory) ?? {};
  const { trialTemplate, runSpec } = mapAt(owner.source, 'spec');
  const job =
    at(trialTemplate, 'trialSpec') ?? runSpec ?? entered(at(configMap?.source, 'data', key));
  const [kind, apiVersion] = [asText(at(job, 'kind')), asText(at(job, 'apiVersion'))];
  const group = groupOf(apiVersion);
  const entry = `${kind}.${apiVersion.replace(/^.*\//, '')}.${group}`;
  // A watch sees an object in whichever version it was made, unless versions belong to different operators.
  const isVersioned = JOB_KINDS.some((row) => row.kind === kind && row.version);
  const covers = (other: string) =>
    isVersioned ? other === entry : other.replace(/\.\w+\./, '/') === `${kind}/${group}`;
  return kind && watchedKinds(inventory)?.some(covers) === false
    ? { group, kind, entry }
    : undefined;
}
