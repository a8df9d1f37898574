/** What anchors, aliases and merge keys mean. */
import { invalid } from '../error';
import { isMap, type JsonMap, put } from '../json';
import { holdTo } from '../limits';
import { type AliasNode, type Entry, mergedEntries, type Node } from './outline';

export class Anchors {
  readonly aliases: AliasNode[] = [];
  aliasedValues = 0;
  private readonly named = new Map<string, Node>();
  private readonly sizes = new Map<Node, number>();

  /** Only a node that is complete can be named, so none can hold itself. */
  define(name: string, node: Node): void {
    this.named.set(name, node);
  }

  alias(name: string, start: number, end: number): AliasNode {
    const target = this.named.get(name);
    if (!target)
      throw invalid(
        'This alias has no anchor before it: put a value that starts with * in quotes',
        start,
      );
    const size = this.sizeOf(target);
    this.sizes.set(target, size);
    holdTo('aliasedValues', (this.aliasedValues += size), start);
    const { value } = target;
    const alias: AliasNode = { kind: 'alias', value, target, start, contentStart: start, end };
    this.aliases.push(alias);
    return alias;
  }

  private sizeOf(node: Node): number {
    // A long scalar counts as several values.
    if (node.kind === 'scalar') return 1 + Math.floor((node.end - node.contentStart) / 100);
    if (node.kind === 'alias') return 1 + this.sizeOf(node.target);
    return (
      this.sizes.get(node) ?? node.entries.reduce((sum, entry) => sum + this.sizeOf(entry.node), 1)
    );
  }
}

/** The value of a map with these entries, and with what its merge keys bring. */
export function mapValue(entries: Entry[]): JsonMap {
  const value: JsonMap = {};
  const own = new Set<string>();
  for (const entry of entries) {
    if (entry.isMerge) merge(value, entry);
    else if (own.has(entry.key))
      throw invalid('Duplicate key: a map may have each only once', entry.start);
    else {
      own.add(entry.key);
      put(value, entry.key, entry.node.value);
    }
  }
  return value;
}

function merge(value: JsonMap, entry: Entry): void {
  if (![entry.node.value].flat().every(isMap))
    throw invalid('A merge key takes a map or a list of maps', entry.start);
  const brought = mergedEntries({ entries: [entry] });
  if (brought.some(({ key }) => Object.hasOwn(value, key)))
    throw invalid(
      'This merge key brings a key that is set above it. kubectl lets the merge win, and kustomize does not: make << the first key of its map',
      entry.start,
    );
  for (const { key, node } of brought) if (!Object.hasOwn(value, key)) put(value, key, node.value);
}
