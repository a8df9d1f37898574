/**
 * Prepares Katib's controller for the kinds of job that the trials use. The controller needs RBAC rights
 * to a kind, and it watches only the kinds that katib-config lists.
 */
import { findKatibConfig } from '../inventory/config-maps';
import { controllerRoles, katibWorkloads } from '../katib/install';
import { isAggregated } from '../katib/rights';
import {
  findUnwatchedKind,
  type UnwatchedKind,
  WATCHED_KINDS_PATH,
  watchedKinds,
} from '../workloads/watched-kinds';
import { setField, type Transform } from './transform';

/** The controller reads katib-config only when it starts. A change to this pod annotation restarts it. */
const RESTART_ANNOTATION_PATH = [
  'spec',
  'template',
  'metadata',
  'annotations',
  'katib-hydrate.dev/watches',
];

export const watchTrialKinds: Transform = function* ({ inventory }) {
  const role = inventory
    .editableAmong(controllerRoles(inventory))
    .find((candidate) => !isAggregated(candidate));
  if (!role) return;
  const katibConfig = findKatibConfig(inventory)?.resource;
  const [controller] = inventory.editableAmong(katibWorkloads(inventory, 'controller'));
  const canEditList = katibConfig && !inventory.isSkipped(katibConfig) && controller;

  const kindsByEntry = new Map<string, UnwatchedKind>();
  for (const owner of inventory.experimentsAndTrials) {
    const kind = findUnwatchedKind(owner, inventory);
    // Only a built-in kind has a known RBAC rule.
    if (!kind?.rule) continue;
    // The controller does not start if it lacks the rights to a kind that it watches. So for a kind that
    // is not listed, katib-config, the role and the controller all change, or none of them does.
    if (kind.isUnlisted && !canEditList) continue;
    kindsByEntry.set(kind.entry, kind);
  }
  const kinds = [...kindsByEntry.values()].sort((left, right) =>
    left.entry < right.entry ? -1 : 1,
  );

  const newEntries = kinds.filter(({ isUnlisted }) => isUnlisted).map(({ entry }) => entry);
  if (canEditList && newEntries.length > 0) {
    // If katib-config has no list, Katib's default is written out first, or the new entries would replace it.
    yield setField(katibConfig, WATCHED_KINDS_PATH, watchedKinds(inventory));
    yield setField(controller, RESTART_ANNOTATION_PATH, newEntries.join(','));
    for (const entry of newEntries) {
      yield { resource: katibConfig, edit: (editor) => editor.append(WATCHED_KINDS_PATH, entry) };
    }
  }
  for (const { rule } of kinds) {
    if (rule) yield { resource: role, edit: (editor) => editor.append(['rules'], rule) };
  }
};
