/**
 * Applies a patch to a document's outline. The result is a draft: the patched document, described in
 * terms of the original text, from which `Splicer` can tell what to rewrite and what to leave alone.
 */
import { isMap, type Json, type Path } from '../json';
import {
  aliasesInto,
  type AliasNode,
  type CollectionNode,
  effectiveEntries,
  type Entry,
  mergedEntries,
  type Node,
  type Outline,
  resolveAlias,
  spansWithin,
} from '../read/outline';
import type { Operation } from './operation';

/** A value after the patch: an unchanged node of the original, a new value, or an opened collection. */
export type Draft = { kind: 'unchanged'; node: Node } | { kind: 'new'; value: Json } | OpenDraft;

/** A collection that was opened so that its entries can change one by one. */
export interface OpenDraft {
  kind: 'map' | 'list';
  /** The original collection whose text is edited. A collection that is written from scratch has none. */
  node?: CollectionNode | undefined;
  slots: Slot[];
}

/** One entry of an opened collection. */
export interface Slot {
  /** This is empty for a list's item. */
  key: string;
  draft: Draft;
  /** The original entry whose place in the text this slot has. An added slot has none. */
  entry?: Entry | undefined;
  /** Set on the slot that holds the whole document. */
  isRoot?: true;
  /** For a list item that was moved here, where it was in the original. */
  moved?: { entry: Entry; list: CollectionNode; isSameList?: boolean } | undefined;
}

export function buildDraft(outline: Outline, operations: readonly Operation[]): Draft {
  const root: Slot = { key: '', isRoot: true, draft: { kind: 'unchanged', node: outline.root } };
  for (const operation of operations) apply(root, operation);
  if (outline.aliases.length > 0) expandStaleAliases(root, outline.aliases);
  return root.draft;
}

/** Whether a slot still holds the node that its entry has in the original, with or without edits inside it. */
function isInPlace({ draft, entry }: Slot): boolean {
  return entry !== undefined && draft.kind !== 'new' && draft.node === entry.node;
}

/**
 * A draft as a collection that can be written from scratch: an alias is resolved, and merge keys are
 * expanded. Returns undefined for a scalar.
 */
export function asNewCollection(draft: Draft): OpenDraft | undefined {
  if (draft.kind === 'new') return openNewValue(draft.value);
  if (draft.kind === 'unchanged') {
    const node = resolveAlias(draft.node);
    if (node.kind === 'scalar') return undefined;
    return { kind: node.kind, slots: effectiveEntries(node).map(slotWithCopyOf) };
  }
  return { kind: draft.kind, slots: expandMergeKeys(draft) };
}

/** A map's slots, with its merge keys replaced by copies of the entries that they bring in. */
function expandMergeKeys({ node, slots }: OpenDraft): Slot[] {
  const isMerge = (slot: Slot) => slot.entry?.isMerge === true;
  if (!node || !slots.some(isMerge)) return slots;
  const presentKeys = new Set(slots.map((slot) => slot.key));
  const inherited = effectiveEntries(node).filter(
    ({ key }) => !presentKeys.has(key) && !node.entries.some((own) => own.key === key),
  );
  return slots
    .filter((slot) => !isMerge(slot))
    .toSpliced(slots.findIndex(isMerge), 0, ...inherited.map(slotWithCopyOf));
}

/** The slot has no `entry`, so its text will be written from scratch. */
function slotWithCopyOf({ key, node }: Entry): Slot {
  return { key, draft: { kind: 'unchanged', node } };
}

function openNewValue(value: Json): OpenDraft | undefined {
  const slot = (key: string, item: Json): Slot => ({ key, draft: { kind: 'new', value: item } });
  if (Array.isArray(value)) return { kind: 'list', slots: value.map((item) => slot('', item)) };
  if (!isMap(value)) return undefined;
  return { kind: 'map', slots: Object.keys(value).map((key) => slot(key, value[key] ?? null)) };
}

/** Opens the collection in a slot for editing. An alias becomes a copy, so that no edit reaches the anchor's other users. */
function open(slot: Slot): OpenDraft {
  const { draft } = slot;
  if (draft.kind === 'map' || draft.kind === 'list') return draft;
  const wasMovedHere = draft.kind === 'unchanged' && draft.node === slot.moved?.entry.node;
  const ownsItsText = slot.isRoot === true || isInPlace(slot) || wasMovedHere;
  const opened =
    ownsItsText && draft.kind === 'unchanged' && 'entries' in draft.node
      ? openOriginal(draft.node)
      : asNewCollection(draft);
  if (!opened) throw new Error('A patch reaches into a scalar');
  slot.draft = opened;
  return opened;
}

function openOriginal(node: CollectionNode): OpenDraft {
  const slots = node.entries.map((entry): Slot => ({
    key: entry.key,
    draft: { kind: 'unchanged', node: entry.node },
    entry,
  }));
  return { kind: node.kind, node, slots };
}

function slotAt({ kind, slots }: OpenDraft, step: string | number): Slot | undefined {
  return kind === 'list' ? slots[Number(step)] : slots.find(({ key }) => key === step);
}

/** The entry that a map's merge keys bring in under a key, if there is one. */
function findInheritedEntry(parent: OpenDraft, step: string | number): Entry | undefined {
  const { node } = parent;
  return node?.kind === 'map' ? mergedEntries(node).find(({ key }) => key === step) : undefined;
}

/** Returns the slot at a path, and opens every collection on the way to it. */
function descend(root: Slot, path: Path): Slot {
  return path.reduce(stepInto, root);
}

/** An entry that comes from a merge key is first copied into the map, so that it can be edited there. */
function stepInto(slot: Slot, step: string | number): Slot {
  const parent = open(slot);
  const own = slotAt(parent, step);
  if (own) return own;
  const inherited = findInheritedEntry(parent, step);
  if (!inherited) throw new Error(`A patch names the missing entry ${step}`);
  const copy = slotWithCopyOf(inherited);
  parent.slots.push(copy);
  return copy;
}

function apply(root: Slot, operation: Operation): void {
  switch (operation.op) {
    case 'add':
      insertSlot(root, operation, { key: '', draft: { kind: 'new', value: operation.value } });
      break;
    case 'replace':
      descend(root, operation.path).draft = { kind: 'new', value: operation.value };
      break;
    case 'remove':
      removeSlot(root, operation.path);
      break;
    case 'move': {
      const slot = removeSlot(root, operation.from);
      insertSlot(root, operation, slot);
    }
  }
}

/** Removes the entry at a path, and returns a slot with its value that can be inserted elsewhere. */
function removeSlot(root: Slot, path: Path): Slot {
  const parentSlot = descend(root, path.slice(0, -1));
  const step = path.at(-1) ?? '';
  const parent = open(parentSlot);
  // A merge key would bring the removed entry back.
  if (findInheritedEntry(parent, step)) parent.slots = expandMergeKeys(parent);
  const slot = stepInto(parentSlot, step);
  parent.slots.splice(parent.slots.lastIndexOf(slot), 1);
  const moved =
    slot.entry && parent.node?.kind === 'list' && isInPlace(slot)
      ? { entry: slot.entry, list: parent.node }
      : slot.moved;
  return { key: '', draft: slot.draft, moved };
}

function insertSlot(
  root: Slot,
  { path, before }: { path: Path; before?: string },
  slot: Slot,
): void {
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
  // A key that this patch removed earlier goes back to its original place.
  const entry = parent.node?.entries.find((candidate) => candidate.key === key);
  const nextSlot = entry
    ? parent.slots.findIndex((other) => (other.entry?.start ?? -1) > entry.start)
    : parent.slots.findIndex((other) => other.key === before);
  // kubectl lets a merge key win over the keys above it, so a new key that overrides one goes last.
  const goesLast = nextSlot < 0 || (!entry && findInheritedEntry(parent, key) !== undefined);
  const position = goesLast ? parent.slots.length : nextSlot;
  parent.slots.splice(position, 0, { key, draft: slot.draft, entry });
}

/** Replaces each alias whose anchored node was edited, moved or removed with a copy of the original node. */
function expandStaleAliases(root: Slot, aliases: readonly AliasNode[]): void {
  const intact = new Set(unchangedNodesInPlace(root).flatMap((node) => aliasesInto(aliases, node)));
  const stale = aliases.filter((alias) => !intact.has(alias));
  const containsStale = (node: Node) => spansWithin(stale, node).length > 0;

  const expandWithin = (slot: Slot): void => {
    const { draft } = slot;
    if (draft.kind === 'new' || !draft.node || !containsStale(draft.node)) return;
    if (draft.node.kind === 'alias') {
      slot.draft = { kind: 'unchanged', node: draft.node.target };
      return;
    }
    const parent = open(slot);
    if (parent.slots.some(({ entry }) => entry?.isMerge && containsStale(entry.node))) {
      parent.slots = expandMergeKeys(parent);
    }
    parent.slots.filter(isInPlace).forEach(expandWithin);
  };
  expandWithin(root);
}

/** The largest nodes under a slot that are neither edited nor moved. */
function unchangedNodesInPlace({ draft }: Slot): Node[] {
  if (draft.kind === 'new') return [];
  if (draft.kind === 'unchanged') return [draft.node];
  return draft.slots.filter(isInPlace).flatMap(unchangedNodesInPlace);
}
