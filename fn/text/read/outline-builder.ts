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
import { invalid } from '../error';
import type { Json } from '../json';
import { Anchors, mapValue } from './anchors';
import type { CollectionNode, Entry, Node } from './outline';
import { plainValue } from './plain-scalars';

type Tokens = readonly CST.SourceToken[];

/** Turns the `yaml` package's tree into an outline whose values are those that Kubernetes reads. */
export class OutlineBuilder {
  readonly anchors = new Anchors();

  /** `before` holds the tokens that lead up to the node, and `fallback` is where an empty one sits. */
  build(source: ParsedNode | null, before: Tokens = [], fallback = 0): Node {
    const node = this.content(source, fallback);
    if (source?.anchor === undefined && source?.tag === undefined) return node;
    const properties = before.filter(isProperty);
    const last = properties.at(-1);
    if (last && node.end === node.contentStart)
      node.end = node.contentStart = last.offset + last.source.length;
    node.start = properties[0]?.offset ?? node.start;
    if (source.anchor) this.anchors.define(source.anchor, node);
    return node;
  }

  private content(source: ParsedNode | null, fallback: number): Node {
    if (source === null || source.range[0] === source.range[1]) {
      const value = isScalar(source) ? scalarValue(source) : null;
      return { kind: 'scalar', value, start: fallback, contentStart: fallback, end: fallback };
    }
    const [start, end] = source.range;
    if (isAlias(source)) return this.anchors.alias(source.source, start, end);
    if (!isScalar(source)) return isMap(source) ? this.map(source) : this.list(source);
    return { kind: 'scalar', value: scalarValue(source), start, contentStart: start, end };
  }

  private map(source: YAMLMap.Parsed): CollectionNode {
    const entries = source.items.map((pair) => this.pair(pair));
    return collection('map', source, mapValue(entries), entries);
  }

  private pair({ key, value, srcToken }: Pair<ParsedNode, ParsedNode | null>): Entry {
    const lead = srcToken?.start ?? [];
    const separator = srcToken?.sep ?? [];
    if (!isScalar(key)) throw invalid('A map key must be a string', key.range[0]);
    if (key.anchor) this.build(key, lead);
    const colon = separator.find((token) => token.type === 'map-value-ind');
    const afterIndicator = colon && colon.offset + 1;
    const opener = lead.find((token) => token.type === 'explicit-key-ind' || isProperty(token));
    return {
      key: key.source,
      isMerge: key.source === '<<' && key.type === 'PLAIN',
      start: opener?.offset ?? key.range[0],
      afterIndicator,
      node: this.build(value, separator, afterIndicator ?? key.range[1]),
    };
  }

  private list(source: YAMLSeq.Parsed): CollectionNode {
    const leads = (source.srcToken?.items ?? [])
      .map((item) => item.start)
      .filter((lead) => source.flow === true || lead.some(isDash));
    const entries = source.items.map((item, index): Entry => {
      const lead = leads[index] ?? [];
      const dash = lead.find(isDash)?.offset;
      const afterIndicator = dash === undefined ? undefined : dash + 1;
      const node = this.build(item, lead, afterIndicator ?? item.range[0]);
      return { key: '', isMerge: false, start: dash ?? node.start, afterIndicator, node };
    });
    const value = entries.map((entry) => entry.node.value);
    return collection('list', source, value, entries);
  }
}

function collection(
  kind: CollectionNode['kind'],
  source: YAMLMap.Parsed | YAMLSeq.Parsed,
  value: Json,
  entries: Entry[],
): CollectionNode {
  const flow = source.flow === true;
  // The parser's range for a block collection can run on over the comments that follow it.
  const start = (flow ? undefined : entries[0]?.start) ?? source.range[0];
  const end = (flow ? undefined : entries.at(-1)?.node.end) ?? source.range[1];
  return { kind, value, start, contentStart: start, end, flow, entries };
}

function scalarValue({ value, source, type, tag }: Scalar.Parsed): Json {
  if (type === 'PLAIN' && tag === undefined) return plainValue(source);
  // The parser adds to such a string letter by letter, which holds 30 times the memory of a copy.
  return (type === 'QUOTE_DOUBLE' && source.length > 100 ? structuredClone(value) : value) as Json;
}

function isProperty(token: CST.SourceToken): boolean {
  return token.type === 'anchor' || token.type === 'tag';
}

function isDash(token: CST.SourceToken): boolean {
  return token.type === 'seq-item-ind';
}
