/** The other side of `--keep` and `--against`: an earlier render, or what `kubectl get` printed. */
import { fail } from '../../findings/finding';
import type { Inventory } from '../../inventory/inventory';
import type { Resource } from '../../krm/resource';
import { type JsonMap, stringAt } from '../../text/json';
import type { Mark } from '../../undo/mark';
import { hashOf } from '../../undo/hash';
import { RECORD_PATH, type UndoRecord } from '../../undo/record';
import { markOf, recordOf, undoIn } from '../../undo/restore';
import { immutableSpec } from '../../workloads/stored-spec';
import { stemOf, withoutSuffix } from './names';

export interface Origin {
  record?: UndoRecord | undefined;
  mark?: Mark | undefined;
  /** Unknown under a mark, which has only the hashes. */
  source?: JsonMap;
  specHash: string | undefined;
  nameHash: string;
}

const origins = new WeakMap<Resource, Origin>();

/** What an Experiment was hydrated from. One that never was is its own source. */
export function originOf(experiment: Resource): Origin {
  const origin = origins.get(experiment) ?? traceBack(experiment);
  origins.set(experiment, origin);
  return origin;
}

function traceBack(experiment: Resource): Origin {
  const mark = markOf(experiment);
  if (mark) return { mark, specHash: mark.source, nameHash: mark.name ?? hashOf(experiment.name) };
  const record = recordOf(experiment);
  if (typeof record === 'string')
    return fail('unreadable-record', experiment.place(RECORD_PATH), { problem: record });
  const source = experiment.tryOut(experiment.stored, (editor) => undoIn(editor, record));
  const nameHash = hashOf(stringAt(source, 'metadata', 'name'));
  return { record, source, specHash: hashOf(immutableSpec(source)), nameHash };
}

/** What an object has to say of its source where it carries no record. */
export function markFor(resource: Resource, edition: Mark['edition']): Mark {
  if (!resource.is('kubeflow.org', 'Experiment')) return { edition };
  const name = stringAt(resource.source, 'metadata', 'name') ?? resource.name;
  const source = hashOf(immutableSpec(resource.source));
  return { edition, source, name: name === resource.name ? undefined : hashOf(name) };
}

export class LiveExperiments {
  /** The input's Experiments that could be any of several, with the namespaces in question. */
  readonly ambiguous = new Map<Resource, string[]>();
  private readonly byStem = new Map<string, Resource[]>();

  constructor(resources: readonly Resource[]) {
    for (const resource of resources) {
      if (!resource.is('kubeflow.org', 'Experiment') || !resource.name) continue;
      for (const stem of new Set([resource.name, withoutSuffix(resource.name)].map(stemOf)))
        this.byStem.set(stem, [...(this.byStem.get(stem) ?? []), resource]);
    }
  }

  /** The one that applying an Experiment would update. */
  updatedBy(experiment: Resource, inventory: Inventory): Resource | undefined {
    return this.among(experiment, inventory, ({ name }) => name === experiment.name).at(-1);
  }

  /** Those made from a source of this one's name, oldest first. Hashed names make several. */
  madeFrom(experiment: Resource, inventory: Inventory): Resource[] {
    const nameHash = hashOf(experiment.name);
    const created = ({ stored }: Resource) =>
      stringAt(stored, 'metadata', 'creationTimestamp') ?? '';
    return this.among(experiment, inventory, (live) => originOf(live).nameHash === nameHash).sort(
      (left, right) =>
        Number(created(left) > created(right)) - Number(created(left) < created(right)),
    );
  }

  /** Where either side names no namespace, the name alone has to tell. */
  private among(
    experiment: Resource,
    inventory: Inventory,
    isNamesake: (live: Resource) => boolean,
  ): Resource[] {
    const { name, namespace, source } = experiment;
    const namesakes = (this.byStem.get(stemOf(name)) ?? []).filter(
      (live) => (namespace ?? live.namespace) === (live.namespace ?? namespace) && isNamesake(live),
    );
    const exact = namesakes.filter((live) => live.namespace === namespace);
    if (exact.length > 0 || namesakes.length === 0) return exact;
    const twins = inventory
      .named('kubeflow.org', 'Experiment', stringAt(source, 'metadata', 'name') ?? '')
      .filter((twin) => !inventory.isContext(twin));
    const namespaces = new Set(
      (namespace === undefined ? namesakes : twins).map((other) => other.namespace ?? 'none'),
    );
    if (namespaces.size <= 1) return namesakes;
    this.ambiguous.set(experiment, [...namespaces].sort());
    return [];
  }
}
