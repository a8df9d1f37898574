import {
  type CST,
  isAlias,
  isMap,
  isScalar,
  type Pair,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { invalidYaml } from '../error';
import type { Json } from '../json';
import { Anchors, buildMapValue } from './anchors';
import type { CollectionNode, Entry, Node } from './outline';
import { plainValue } from './plain-scalars';

type Tokens = readonly CST.SourceToken[];

/** Turns the `yaml` package's tree into an outline whose values are those that Kubernetes reads. */
export class OutlineBuilder {
  readonly anchors = new Anchors();

  /**
   * `leadingTokens` are the tokens before the node, among which are its anchor and its tag.
   * `emptyOffset` is the position to give the node if it has no text, as in `key:`.
   */
  build(parsed: ParsedNode | null, leadingTokens: Tokens = [], emptyOffset = 0): Node {
    const node = this.buildContent(parsed, emptyOffset);
    if (parsed?.anchor === undefined && parsed?.tag === undefined) return node;
    const properties = leadingTokens.filter(isAnchorOrTag);
    const lastProperty = properties.at(-1);
    const isEmpty = node.end === node.contentStart;
    if (lastProperty && isEmpty) {
      node.contentStart = lastProperty.offset + lastProperty.source.length;
      node.end = node.contentStart;
    }
    node.start = properties[0]?.offset ?? node.start;
    if (parsed.anchor) this.anchors.define(parsed.anchor, node);
    return node;
  }

  private buildContent(parsed: ParsedNode | null, emptyOffset: number): Node {
    if (parsed === null || parsed.range[0] === parsed.range[1]) {
      const value = isScalar(parsed) ? scalarValue(parsed) : null;
      return {
        kind: 'scalar',
        value,
        start: emptyOffset,
        contentStart: emptyOffset,
        end: emptyOffset,
      };
    }
    const [start, end] = parsed.range;
    if (isAlias(parsed)) return this.anchors.buildAlias(parsed.source, start, end);
    if (!isScalar(parsed)) return isMap(parsed) ? this.buildMap(parsed) : this.buildList(parsed);
    return { kind: 'scalar', value: scalarValue(parsed), start, contentStart: start, end };
  }

  private buildMap(parsed: YAMLMap.Parsed): CollectionNode {
    const entries = parsed.items.map((pair) => this.buildMapEntry(pair));
    return buildCollection('map', parsed, buildMapValue(entries), entries);
  }

  private buildMapEntry({ key, value, srcToken }: Pair<ParsedNode, ParsedNode | null>): Entry {
    const beforeKey = srcToken?.start ?? [];
    const beforeValue = srcToken?.sep ?? [];
    if (!isScalar(key)) throw invalidYaml('A map key must be a string', key.range[0]);
    // Building a key defines its anchor, to which a later alias may refer.
    if (key.anchor) this.build(key, beforeKey);
    const colon = beforeValue.find((token) => token.type === 'map-value-ind');
    const afterIndicator = colon && colon.offset + 1;
    const firstToken = beforeKey.find(
      (token) => token.type === 'explicit-key-ind' || isAnchorOrTag(token),
    );
    return {
      key: key.source,
      isMerge: key.source === '<<' && key.type === 'PLAIN',
      start: firstToken?.offset ?? key.range[0],
      afterIndicator,
      node: this.build(value, beforeValue, afterIndicator ?? key.range[1]),
    };
  }

  private buildList(parsed: YAMLSeq.Parsed): CollectionNode {
    // In a block list, an item of the syntax tree with no dash holds only comments, and has no parsed item.
    const tokensBeforeItems = (parsed.srcToken?.items ?? [])
      .map((item) => item.start)
      .filter((tokens) => parsed.flow === true || tokens.some(isDash));
    const entries = parsed.items.map((item, index): Entry => {
      const beforeItem = tokensBeforeItems[index] ?? [];
      const dash = beforeItem.find(isDash)?.offset;
      const afterIndicator = dash === undefined ? undefined : dash + 1;
      const node = this.build(item, beforeItem, afterIndicator ?? item.range[0]);
      return { key: '', isMerge: false, start: dash ?? node.start, afterIndicator, node };
    });
    const value = entries.map((entry) => entry.node.value);
    return buildCollection('list', parsed, value, entries);
  }
}

function buildCollection(
  kind: CollectionNode['kind'],
  parsed: YAMLMap.Parsed | YAMLSeq.Parsed,
  value: Json,
  entries: Entry[],
): CollectionNode {
  const flow = parsed.flow === true;
  let start = parsed.range[0];
  let end = parsed.range[1];
  if (!flow) {
    // The parser's range for a block collection can include the comments that follow it.
    start = entries[0]?.start ?? start;
    end = entries.at(-1)?.node.end ?? end;
  }
  return { kind, value, start, contentStart: start, end, flow, entries };
}

/**
 * The value that Kubernetes gives a scalar. The parser's own `value` serves unless the scalar is
 * unquoted and untagged. Then Kubernetes' rules apply to its text, which the parser calls `source`.
 */
function scalarValue({ value, source, type, tag }: Scalar.Parsed): Json {
  if (type === 'PLAIN' && tag === undefined) return plainValue(source);
  // The parser builds a double-quoted string one character at a time. V8 stores the result as a
  // chain of pieces, which takes 30 times the memory of a copy.
  const isWorthCopying = type === 'QUOTE_DOUBLE' && source.length > 100;
  return (isWorthCopying ? structuredClone(value) : value) as Json;
}

function isAnchorOrTag(token: CST.SourceToken): boolean {
  return token.type === 'anchor' || token.type === 'tag';
}

function isDash(token: CST.SourceToken): boolean {
  return token.type === 'seq-item-ind';
}
