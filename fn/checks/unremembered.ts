/** Experiments that a later render could change, since no memory has them as they are now. */
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { policyIn } from '../inventory/policy';
import type { Resource } from '../krm/resource';
import type { Entry } from '../memory/entry';
import type { Memories } from '../memory/given';
import type { Memory } from '../memory/memory';
import { firstChange } from '../memory/stored-spec';
import type { Run } from '../plan';
import { hasRecord, NAME_PATH } from '../undo/record';

const IF_RUNNING = 'Katib will refuse the edit if the sweep is running';

/** With no memory, only a hash can have changed a name. */
export function* missingMemory(run: Run, { keep, lock, output }: Memories): Iterable<Finding> {
  if ((keep ?? lock ?? output) !== undefined || run.inventory.experiments.some(hasRecord)) return;
  const needsNone = leftToPolicy(run);
  const experiment = [...run.names.keys()].find((one) => !needsNone(one));
  if (experiment) yield finding('memory-missing', experiment.place(NAME_PATH), {});
}

export function* missingFromLock(run: Run, lock: Memory): Iterable<Finding> {
  const { inventory } = run;
  const needsNone = leftToPolicy(run);
  for (const experiment of inventory.active(inventory.experiments)) {
    const entries = lock.named(experiment, inventory.nameOf(experiment));
    if (experiment.name === '' || (entries.length === 0 && needsNone(experiment))) continue;
    const problem = lackOf(entries, experiment, inventory);
    if (problem) yield finding('lock-incomplete', experiment.place(NAME_PATH), { problem });
  }
}

/** `entries` are those of the lock that have the Experiment's name. */
function lackOf(entries: Entry[], experiment: Resource, inventory: Inventory): string | undefined {
  const { source } = experiment;
  if (entries.length === 0) return 'it lacks this Experiment, so a later render may change it';
  const entry = entries.find((one) => one.isMadeFrom(source));
  if (!entry) return `it has another source for this Experiment. ${IF_RUNNING}`;
  const differs = firstChange(entry.delivered(source).stored, inventory.current(experiment));
  return differs && `it has another spec for this Experiment. ${IF_RUNNING}`;
}

/** Tells of an Experiment whether the admission policy serves it, so that it needs no memory. */
function leftToPolicy({ inventory, config, trials }: Run): (experiment: Resource) => boolean {
  if (!policyIn(inventory, config)) return () => false;
  const served = trials.filter(({ plan }) => plan.modes.collector === 'policy');
  const owners = new Set(served.map(({ template }) => template.resource));
  return (experiment) =>
    owners.has(experiment) || !firstChange(experiment.source, inventory.current(experiment));
}
