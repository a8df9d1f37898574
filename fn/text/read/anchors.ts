/** Resolves the anchors, aliases and merge keys of a document. */
import { invalidYaml } from '../error';
import { isMap, type JsonMap, setKey } from '../json';
import { enforceLimit } from '../limits';
import { type AliasNode, type Entry, mergedEntries, type Node } from './outline';

/** Tracks one document's anchors while its outline is built, and limits how far its aliases expand. */
export class Anchors {
  readonly aliases: AliasNode[] = [];
  /** How many values the aliases so far expand to. */
  aliasedValues = 0;
  private readonly nodesByAnchor = new Map<string, Node>();
  private readonly valueCounts = new Map<Node, number>();

  /** An anchor is defined only when its node is complete, so a node can never contain itself. */
  define(name: string, node: Node): void {
    this.nodesByAnchor.set(name, node);
  }

  buildAlias(name: string, start: number, end: number): AliasNode {
    const target = this.nodesByAnchor.get(name);
    if (!target) {
      throw invalidYaml(
        'This alias has no anchor before it: put a value that starts with * in quotes',
        start,
      );
    }
    const count = this.countValues(target);
    this.valueCounts.set(target, count);
    this.aliasedValues += count;
    enforceLimit('aliasedValues', this.aliasedValues, start);
    const { value } = target;
    const alias: AliasNode = { kind: 'alias', value, target, start, contentStart: start, end };
    this.aliases.push(alias);
    return alias;
  }

  private countValues(node: Node): number {
    // A long scalar counts as several values.
    if (node.kind === 'scalar') return 1 + Math.floor((node.end - node.contentStart) / 100);
    if (node.kind === 'alias') return 1 + this.countValues(node.target);
    const known = this.valueCounts.get(node);
    return known ?? node.entries.reduce((sum, entry) => sum + this.countValues(entry.node), 1);
  }
}

/** Builds the value of a map from its entries, including the keys that its merge keys bring in. */
export function buildMapValue(entries: Entry[]): JsonMap {
  const value: JsonMap = {};
  const ownKeys = new Set<string>();
  for (const entry of entries) {
    if (entry.isMerge) {
      applyMergeKey(value, entry);
      continue;
    }
    if (ownKeys.has(entry.key)) {
      throw invalidYaml('Duplicate key: a map may have each key only once', entry.start);
    }
    ownKeys.add(entry.key);
    setKey(value, entry.key, entry.node.value);
  }
  return value;
}

function applyMergeKey(value: JsonMap, entry: Entry): void {
  if (![entry.node.value].flat().every(isMap)) {
    throw invalidYaml('A merge key takes a map or a list of maps', entry.start);
  }
  const merged = mergedEntries({ entries: [entry] });
  if (merged.some(({ key }) => Object.hasOwn(value, key))) {
    throw invalidYaml(
      'This merge key brings a key that is set above it. kubectl lets the merge win, and kustomize does not: make << the first key of its map',
      entry.start,
    );
  }
  for (const { key, node } of merged) {
    // If several of the merged maps have a key, the first one wins.
    if (!Object.hasOwn(value, key)) setKey(value, key, node.value);
  }
}
