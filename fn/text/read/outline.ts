import type { Json, Path } from '../json';

/**
 * Where each value of a document is in its text. This is all that splicing needs from a parse,
 * in a fraction of the memory that the parser's own trees take.
 */
export type Node = ScalarNode | AliasNode | CollectionNode;

export interface Span {
  start: number;
  end: number;
}

/** `start` takes in any anchor or tag; `contentStart` comes after them. */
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
  flow: boolean;
  entries: Entry[];
}

/** A map's pair or a list's item. */
export interface Entry {
  /** Empty in a list. */
  key: string;
  isMerge: boolean;
  start: number;
  /** Just after the `:` or `-`; undefined where flow style has none. */
  afterIndicator: number | undefined;
  node: Node;
}

export interface Outline {
  text: string;
  root: Node;
  comments: Span[];
  aliases: AliasNode[];
  /** How many values they stand for. */
  aliasedValues: number;
}

export function resolved(node: Node): ScalarNode | CollectionNode {
  return node.kind === 'alias' ? resolved(node.target) : node;
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Those that lie within `outer`, of spans in the order of their starts. */
export function spansWithin<T extends Span>(spans: readonly T[], outer: Span): T[] {
  const startAt = (index: number) => spans[index]?.start ?? Infinity;
  let first = 0;
  for (let last = spans.length; first < last;) {
    const middle = (first + last) >>> 1;
    if (startAt(middle) < outer.start) first = middle + 1;
    else last = middle;
  }
  let stop = first;
  while (stop < spans.length && startAt(stop) <= outer.end) stop++;
  return spans.slice(first, stop).filter(({ end }) => end <= outer.end);
}

/** A collection's entries as a reader sees them: merge keys give way to what they bring. */
export function effectiveEntries(node: CollectionNode): Entry[] {
  if (!node.entries.some((entry) => entry.isMerge)) return node.entries;
  const own = node.entries.filter((entry) => !entry.isMerge);
  const taken = new Set(own.map((entry) => entry.key));
  const inherited = mergedEntries(node).filter(({ key }) => !taken.has(key) && taken.add(key));
  return [...inherited, ...own];
}

/** All that a map's merge keys offer, the strongest first. */
export function mergedEntries(node: Pick<CollectionNode, 'entries'>): Entry[] {
  const offered = (source: Node): Entry[] => {
    const target = resolved(source);
    if (target.kind === 'scalar') return [];
    if (target.kind === 'map') return effectiveEntries(target);
    return target.entries.flatMap((entry) => offered(entry.node));
  };
  return node.entries.flatMap((entry) => (entry.isMerge ? offered(entry.node) : []));
}

export function entryAt(node: Node, step: string | number): Entry | undefined {
  const target = resolved(node);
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

const targetsByAliases = new WeakMap<readonly AliasNode[], (Span & { alias: AliasNode })[]>();

/** The aliases whose anchored nodes lie within a span. */
export function aliasesInto(aliases: readonly AliasNode[], span: Span): AliasNode[] {
  const targets =
    targetsByAliases.get(aliases) ??
    aliases
      .map((alias) => ({ start: alias.target.start, end: alias.target.end, alias }))
      .sort((left, right) => left.start - right.start);
  targetsByAliases.set(aliases, targets);
  return spansWithin(targets, span).map(({ alias }) => alias);
}

/** Whether an alias crosses a node's edge, in or out, so that the node cannot leave its place as text. */
export function isTied({ aliases }: Outline, node: Node): boolean {
  return [...spansWithin(aliases, node), ...aliasesInto(aliases, node)].some(
    (alias) => contains(node, alias) !== contains(node, alias.target),
  );
}
