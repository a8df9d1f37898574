/**
 * An outline says where each value of a document is in its text. That is all that editing needs from
 * a parse, and it takes a fraction of the memory of the parser's own trees.
 */
import type { Json, Path } from '../json';

export type Node = ScalarNode | AliasNode | CollectionNode;

/** A range of a text, by offsets. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** The span includes the node's anchor and tag, if it has any. `contentStart` comes after them. */
interface Located extends Span {
  value: Json;
  contentStart: number;
}

export interface ScalarNode extends Located {
  kind: 'scalar';
}

export interface AliasNode extends Located {
  kind: 'alias';
  target: Node;
}

export interface CollectionNode extends Located {
  kind: 'map' | 'list';
  /** Whether it is in flow style (with brackets) and not in block style. */
  flow: boolean;
  entries: Entry[];
}

/** A map's pair or a list's item. */
export interface Entry {
  /** This is empty for a list's item. */
  key: string;
  /** Whether the key is the merge key, `<<`. */
  isMerge: boolean;
  start: number;
  /** The offset just after the `:` or `-`. In flow style an entry may have neither. */
  afterIndicator: number | undefined;
  node: Node;
}

export interface Outline {
  text: string;
  root: Node;
  comments: Span[];
  aliases: AliasNode[];
  /** How many values the aliases expand to. */
  aliasedValues: number;
}

export function resolveAlias(node: Node): ScalarNode | CollectionNode {
  return node.kind === 'alias' ? resolveAlias(node.target) : node;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Returns the spans that lie within `outer`. `spans` must be sorted by start, since this is a binary search. */
export function spansWithin<T extends Span>(spans: readonly T[], outer: Span): T[] {
  const startAt = (index: number) => spans[index]?.start ?? Infinity;
  let first = 0;
  let last = spans.length;
  while (first < last) {
    const middle = (first + last) >>> 1;
    if (startAt(middle) < outer.start) first = middle + 1;
    else last = middle;
  }
  let stop = first;
  while (stop < spans.length && startAt(stop) <= outer.end) stop++;
  return spans.slice(first, stop).filter(({ end }) => end <= outer.end);
}

/** A collection's entries, with each merge key replaced by the entries that it brings in. */
export function effectiveEntries(node: CollectionNode): Entry[] {
  if (!node.entries.some((entry) => entry.isMerge)) return node.entries;
  const own = node.entries.filter((entry) => !entry.isMerge);
  const seenKeys = new Set(own.map((entry) => entry.key));
  const inherited: Entry[] = [];
  for (const entry of mergedEntries(node)) {
    if (seenKeys.has(entry.key)) continue;
    seenKeys.add(entry.key);
    inherited.push(entry);
  }
  return [...inherited, ...own];
}

/** The entries of all the maps that a map's merge keys refer to. If a key repeats, the first one wins. */
export function mergedEntries(node: Pick<CollectionNode, 'entries'>): Entry[] {
  return node.entries.flatMap((entry) => (entry.isMerge ? entriesToMerge(entry.node) : []));
}

/** The value of a merge key is a map or a list of maps. */
function entriesToMerge(mergeValue: Node): Entry[] {
  const target = resolveAlias(mergeValue);
  if (target.kind === 'scalar') return [];
  if (target.kind === 'map') return effectiveEntries(target);
  return target.entries.flatMap((entry) => entriesToMerge(entry.node));
}

export function entryAt(node: Node, step: string | number): Entry | undefined {
  const target = resolveAlias(node);
  if (target.kind === 'scalar') return undefined;
  if (target.kind === 'list') return target.entries[Number(step)];
  return effectiveEntries(target).find((entry) => entry.key === step);
}

/** The node at a path, or the nearest of its ancestors that exists. */
export function nodeAt(root: Node, path: Path): Node {
  return path.reduce((node, step) => entryAt(node, step)?.node ?? node, root);
}

export function isBlockScalar(text: string, node: Node): boolean {
  return (
    node.kind === 'scalar' &&
    node.end > node.contentStart &&
    '|>'.includes(text.charAt(node.contentStart))
  );
}

/** For each document's aliases, the spans of the nodes that they refer to, sorted by start. */
const sortedTargets = new WeakMap<readonly AliasNode[], (Span & { alias: AliasNode })[]>();

/** The aliases that refer to a node within a span. */
export function aliasesInto(aliases: readonly AliasNode[], span: Span): AliasNode[] {
  let targets = sortedTargets.get(aliases);
  if (!targets) {
    targets = aliases.map((alias) => ({ start: alias.target.start, end: alias.target.end, alias }));
    targets.sort((left, right) => left.start - right.start);
    sortedTargets.set(aliases, targets);
  }
  return spansWithin(targets, span).map(({ alias }) => alias);
}

/**
 * Whether an alias inside a node refers to an anchor outside it, or the other way round. The text of
 * such a node cannot be moved, because the alias could lose its anchor.
 */
export function isCrossedByAlias({ aliases }: Outline, node: Node): boolean {
  return [...spansWithin(aliases, node), ...aliasesInto(aliases, node)].some(
    (alias) => contains(node, alias) !== contains(node, alias.target),
  );
}
