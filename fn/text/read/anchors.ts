/** What anchors, aliases and merge keys mean. */
import { TextError } from '../error';
import { isMap, type JsonMap, put } from '../json';
import { extraValuesIn, LIMITS, overLimit } from '../limits';
import { type AliasNode, type Entry, mergedEntries, type Node } from './outline';

export class Anchors {
  readonly aliases: AliasNode[] = [];
  private readonly named = new Map<string, Node>();
  private readonly sizes = new Map<Node, number>();
  private aliasedValues = 0;

  /** Only a node that is complete can be named, so none can hold itself. */
  define(name: string, node: Node): void {
    this.named.set(name, node);
  }

  alias(name: string, start: number, end: number): AliasNode {
    const target = this.named.get(name);
    if (!target)
      throw new TextError('invalid-yaml', `Alias *${name} has no complete anchor before it`, start);
    const size = this.sizeOf(target);
    this.sizes.set(target, size);
    this.aliasedValues += size;
    if (this.aliasedValues > LIMITS.aliasedValues) throw overLimit('aliasedValues', start);
    const { value } = target;
    const alias: AliasNode = { kind: 'alias', value, target, start, contentStart: start, end };
    this.aliases.push(alias);
    return alias;
  }

  private sizeOf(node: Node): number {
    if (node.kind === 'scalar') return 1 + extraValuesIn(node.end - node.contentStart);
    if (node.kind === 'alias') return 1 + this.sizeOf(node.target);
    return (
      this.sizes.get(node) ?? node.entries.reduce((sum, entry) => sum + this.sizeOf(entry.node), 1)
    );
  }
}

/** The value of a map with these entries, and with what its merge keys bring. */
export function mapValue(entries: Entry[]): JsonMap {
  const value: JsonMap = {};
  let hasMerges = false;
  for (const { key, isMerge, node, start } of entries) {
    if (isMerge) {
      hasMerges = true;
      if ([node.value].flat().every(isMap)) continue;
      throw new TextError('invalid-yaml', 'A merge key takes a map or a list of maps', start);
    }
    if (Object.hasOwn(value, key))
      throw new TextError('invalid-yaml', `Duplicate key "${key}"`, start);
    put(value, key, node.value);
  }
  if (!hasMerges) return value;
  for (const { key, node } of mergedEntries({ entries }))
    if (!Object.hasOwn(value, key)) put(value, key, node.value);
  return value;
}
