import { isMap, type Json, type Path } from '../json';
import type { Operation } from './operation';
import {
  aliasesInto,
  type AliasNode,
  type CollectionNode,
  effectiveEntries,
  type Entry,
  mergedEntries,
  type Node,
  type Outline,
  resolved,
  spansWithin,
} from '../read/outline';

/**
 * A document after a patch, told in terms of its source: which parts are kept, which are new, and
 * which collections were opened to change their entries.
 */
export type Draft = { kind: 'kept'; node: Node } | { kind: 'new'; value: Json } | OpenDraft;

export interface OpenDraft {
  kind: 'map' | 'list';
  /** The source that is edited; none for a collection that is written afresh. */
  node?: CollectionNode | undefined;
  slots: Slot[];
}

export interface Slot {
  key: string;
  draft: Draft;
  /** The source entry whose place this slot holds. */
  entry?: Entry | undefined;
  isRoot?: true;
  /** The list item that was moved here. */
  moved?: { entry: Entry; list: CollectionNode; isSameList?: boolean } | undefined;
}

export function draftOf(outline: Outline, operations: readonly Operation[]): Draft {
  const root: Slot = { key: '', isRoot: true, draft: { kind: 'kept', node: outline.root } };
  for (const operation of operations) apply(root, operation);
  if (outline.aliases.length > 0) copyStaleAliases(root, outline.aliases);
  return root.draft;
}

/** Whether a slot still stands for the node that its entry has in the source. */
export function isInPlace({ draft, entry }: Slot): boolean {
  return entry !== undefined && draft.kind !== 'new' && draft.node === entry.node;
}

/** The entries of any draft that is a collection, with merge keys spelled out. */
export function detached(draft: Draft): OpenDraft | undefined {
  if (draft.kind === 'new') return openValue(draft.value);
  if (draft.kind === 'kept') {
    const node = resolved(draft.node);
    return node.kind === 'scalar'
      ? undefined
      : { kind: node.kind, slots: effectiveEntries(node).map(copySlot) };
  }
  return { kind: draft.kind, slots: withoutMerges(draft) };
}

/** A map's slots, with copies of what its merge keys bring in the place of those keys. */
function withoutMerges({ node, slots }: OpenDraft): Slot[] {
  const isMerge = (slot: Slot) => slot.entry?.isMerge === true;
  if (!node || !slots.some(isMerge)) return slots;
  const taken = new Set(slots.map((slot) => slot.key));
  const inherited = effectiveEntries(node).filter(
    ({ key }) => !taken.has(key) && !node.entries.some((own) => own.key === key),
  );
  return slots
    .filter((slot) => !isMerge(slot))
    .toSpliced(slots.findIndex(isMerge), 0, ...inherited.map(copySlot));
}

function copySlot({ key, node }: Entry): Slot {
  return { key, draft: { kind: 'kept', node } };
}

function openValue(value: Json): OpenDraft | undefined {
  const slot = (key: string, item: Json): Slot => ({ key, draft: { kind: 'new', value: item } });
  if (Array.isArray(value)) return { kind: 'list', slots: value.map((item) => slot('', item)) };
  return isMap(value)
    ? { kind: 'map', slots: Object.keys(value).map((key) => slot(key, value[key] ?? null)) }
    : undefined;
}

/** Opening an alias gives a copy, so that no edit reaches the anchor's other users. */
function open(slot: Slot): OpenDraft {
  const { draft } = slot;
  if (draft.kind === 'map' || draft.kind === 'list') return draft;
  const isOriginal =
    slot.isRoot === true ||
    isInPlace(slot) ||
    (draft.kind === 'kept' && draft.node === slot.moved?.entry.node);
  if (isOriginal && draft.kind === 'kept' && 'entries' in draft.node) {
    const slots = draft.node.entries.map((entry): Slot => ({
      key: entry.key,
      draft: { kind: 'kept', node: entry.node },
      entry,
    }));
    return (slot.draft = { kind: draft.node.kind, node: draft.node, slots });
  }
  const copy = detached(draft);
  if (!copy) throw new Error('A patch reaches into a scalar');
  return (slot.draft = copy);
}

function slotAt({ kind, slots }: OpenDraft, step: string | number): Slot | undefined {
  return kind === 'list' ? slots[Number(step)] : slots.find(({ key }) => key === step);
}

function inheritedEntry(parent: OpenDraft, step: string | number): Entry | undefined {
  const { node } = parent;
  return node?.kind === 'map' ? mergedEntries(node).find(({ key }) => key === step) : undefined;
}

function descend(root: Slot, path: Path): Slot {
  return path.reduce(stepInto, root);
}

function stepInto(slot: Slot, step: string | number): Slot {
  const parent = open(slot);
  const own = slotAt(parent, step);
  if (own) return own;
  const inherited = inheritedEntry(parent, step);
  if (!inherited) throw new Error(`A patch names the missing entry ${step}`);
  const copy = copySlot(inherited);
  parent.slots.push(copy);
  return copy;
}

function apply(root: Slot, operation: Operation): void {
  switch (operation.op) {
    case 'add':
      insert(root, operation, { key: '', draft: { kind: 'new', value: operation.value } });
      break;
    case 'replace':
      descend(root, operation.path).draft = { kind: 'new', value: operation.value };
      break;
    case 'remove':
      take(root, operation.path);
      break;
    case 'move':
      insert(root, operation, take(root, operation.from));
  }
}

function take(root: Slot, path: Path): Slot {
  const parentSlot = descend(root, path.slice(0, -1));
  const step = path.at(-1) ?? '';
  const parent = open(parentSlot);
  // A merge key would bring the entry back.
  if (inheritedEntry(parent, step)) parent.slots = withoutMerges(parent);
  const slot = stepInto(parentSlot, step);
  parent.slots.splice(parent.slots.lastIndexOf(slot), 1);
  const { node: list } = parent;
  const moved =
    slot.entry && list?.kind === 'list' && isInPlace(slot)
      ? { entry: slot.entry, list }
      : slot.moved;
  return { key: '', draft: slot.draft, moved };
}

function insert(root: Slot, { path, before }: { path: Path; before?: string }, slot: Slot): void {
  const parent = open(descend(root, path.slice(0, -1)));
  const step = path.at(-1) ?? '';
  if (parent.kind === 'list') {
    if (slot.moved) slot.moved.isSameList = slot.moved.list === parent.node;
    parent.slots.splice(Number(step), 0, slot);
    return;
  }
  const key = String(step);
  const existing = slotAt(parent, key);
  if (existing) {
    existing.draft = slot.draft;
    return;
  }
  // A key that this patch took out goes back where it was.
  const entry = parent.node?.entries.find((candidate) => candidate.key === key);
  const position = parent.slots.findIndex((other) =>
    entry ? (other.entry?.start ?? -1) > entry.start : other.key === before,
  );
  // kubectl lets a merge key win over the keys above it.
  const isLast = position < 0 || (!entry && inheritedEntry(parent, key) !== undefined);
  const place = isLast ? parent.slots.length : position;
  parent.slots.splice(place, 0, { key, draft: slot.draft, entry });
}

/** An alias whose anchor was edited or removed becomes a copy of what it stood for. */
function copyStaleAliases(root: Slot, aliases: readonly AliasNode[]): void {
  const untouched = (slot: Slot): Slot[] =>
    'slots' in slot.draft ? slot.draft.slots.filter(isInPlace).flatMap(untouched) : [slot];
  const intact = new Set(
    untouched(root).flatMap(({ draft }) =>
      draft.kind === 'kept' ? aliasesInto(aliases, draft.node) : [],
    ),
  );
  const stale = aliases.filter((alias) => !intact.has(alias));
  const holdsStale = (node: Node) => spansWithin(stale, node).length > 0;

  const copyWithin = (slot: Slot): void => {
    const { draft } = slot;
    if (draft.kind === 'new' || !draft.node || !holdsStale(draft.node)) return;
    if (draft.node.kind === 'alias') {
      slot.draft = { kind: 'kept', node: draft.node.target };
      return;
    }
    const parent = open(slot);
    if (parent.slots.some(({ entry }) => entry?.isMerge && holdsStale(entry.node)))
      parent.slots = withoutMerges(parent);
    parent.slots.filter(isInPlace).forEach(copyWithin);
  };
  copyWithin(root);
}
