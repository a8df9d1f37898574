import { katibConfigIn } from '../inventory/config-maps';
import { controllerRoles, katibWorkloads } from '../katib/install';
import { isAggregated } from '../katib/rights';
import { unwatchedKind, WATCHED, watchedKinds } from '../workloads/watched-kinds';
import { setting, type Transform } from './transform';

/** A change to it restarts the controller, which reads katib-config only once. */
const RESTART = ['spec', 'template', 'metadata', 'annotations', 'katib-hydrate.dev/watches'];

/**
 * A controller that lacks the rights to a kind that it watches does not start. So for a kind that is
 * not listed, katib-config, the role and the controller all change, or none does.
 */
export const watchTrialKinds: Transform = function* ({ inventory }) {
  const role = inventory.active(controllerRoles(inventory)).find((one) => !isAggregated(one));
  if (!role) return;
  const katibConfig = katibConfigIn(inventory)?.resource;
  const [controller] = inventory.active(katibWorkloads(inventory, 'controller'));
  const canList = katibConfig && !inventory.isSkipped(katibConfig) && controller;
  const lacking = inventory.sweeps
    .flatMap((owner) => unwatchedKind(owner, inventory) ?? [])
    .filter(({ rule, isUnlisted }) => rule && (!isUnlisted || canList));
  const kinds = [...new Map(lacking.map((kind) => [kind.entry, kind])).values()].sort(
    (left, right) => (left.entry < right.entry ? -1 : 1),
  );

  const entries = kinds.filter(({ isUnlisted }) => isUnlisted).map(({ entry }) => entry);
  if (canList && entries.length > 0) {
    // Where it lists none, its default has to be spelled out.
    yield setting(katibConfig, WATCHED, watchedKinds(inventory));
    yield setting(controller, RESTART, entries.join(','));
    for (const entry of entries)
      yield { resource: katibConfig, edit: (editor) => editor.append(WATCHED, entry) };
  }
  for (const { rule } of kinds)
    if (rule) yield { resource: role, edit: (editor) => editor.append(['rules'], rule) };
};
