import { katibConfigIn } from '../inventory/config-maps';
import { controllerRoles, katibWorkloads } from '../katib/install';
import { JOB_KINDS } from '../workloads/job-kinds';
import { unwatchedKind, WATCHED, watchedKinds } from '../workloads/watched-kinds';
import { setting, type Transform } from './transform';

/** The rights that Katib ships with for each kind that it watches. */
const VERBS = ['get', 'list', 'watch', 'create', 'delete'];
/** A change to it restarts the controller, which reads katib-config only once. */
const RESTART = ['spec', 'template', 'metadata', 'annotations', 'katib-hydrate.dev/watches'];

/** A controller that lacks the rights to a kind that it watches does not start, so all three change or none. */
export const watchTrialKinds: Transform = function* ({ inventory }) {
  const katibConfig = katibConfigIn(inventory)?.resource;
  const [role] = inventory.active(controllerRoles(inventory));
  const [controller] = inventory.active(katibWorkloads(inventory, 'controller'));
  if (!katibConfig || inventory.isSkipped(katibConfig) || !role || !controller) return;
  const lacking = inventory.sweeps.flatMap((owner) => unwatchedKind(owner, inventory) ?? []);
  const kinds = new Map(
    lacking.flatMap(({ group, kind, entry }) => {
      // Only of the kinds that we know are the rights sure.
      const row = JOB_KINDS.find((known) => known.group === group && known.kind === kind);
      return row ? [[entry, row]] : [];
    }),
  );
  if (kinds.size === 0) return;

  const sorted = [...kinds].sort(([left], [right]) => (left < right ? -1 : 1));
  // Where it lists none, its default has to be spelled out.
  yield setting(katibConfig, WATCHED, watchedKinds(inventory));
  yield setting(controller, RESTART, sorted.map(([entry]) => entry).join(','));
  for (const [entry, { group, kind, podOwner }] of sorted) {
    const resources = [`${kind.toLowerCase()}s`, ...(podOwner ? [podOwner] : [])];
    const rule = { apiGroups: [group], resources, verbs: VERBS };
    yield { resource: katibConfig, edit: (editor) => editor.append(WATCHED, entry) };
    yield { resource: role, edit: (editor) => editor.append(['rules'], rule) };
  }
};
