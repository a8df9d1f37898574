import { at, type Json, mapAt, parseJson, stringAt } from '../text/json';
import { LIMITS } from '../text/limits';
import { isOneWord, scanMap } from '../text/read/scan';

/** What identifies an object. */
export interface Header {
  apiVersion: string | undefined;
  kind: string | undefined;
  name: string | undefined;
  namespace: string | undefined;
}

export function headerOf(value: Json | undefined): Header {
  return {
    apiVersion: stringAt(value, 'apiVersion'),
    kind: stringAt(value, 'kind'),
    name: stringAt(value, 'metadata', 'name'),
    namespace: stringAt(value, 'metadata', 'namespace'),
  };
}

function jsonIn(text: string, inList: boolean): Json | undefined {
  const [, lead] = (inList ? /^( *- |(?=\[))\[?\{\s*"/ : /^(---\s|)\s*\{\s*"/).exec(text) ?? [];
  // An escaped slash would hide a key from `Resource.mentions`.
  if (lead === undefined || text.length > LIMITS.documentBytes || text.includes('\\/'))
    return undefined;
  const value = parseJson(text.slice(lead.length));
  return text.startsWith('[') ? at(value, 0) : value;
}

/** A header and the text of `metadata`, where they can be had without a parse. */
export function scanHeader(
  text: string,
  inList = false,
): { header: Header; metadata: string } | undefined {
  const json = jsonIn(text, inList);
  if (json !== undefined)
    return { header: headerOf(json), metadata: JSON.stringify(mapAt(json, 'metadata')) };
  const top = scanMap(text, inList);
  const metadata = top?.get('metadata');
  if (!top || !metadata || metadata.value !== undefined) return undefined;
  const inner = scanMap(metadata.below, false);
  if (!inner) return undefined;
  const fields = [
    top.get('apiVersion'),
    top.get('kind'),
    inner.get('name'),
    inner.get('namespace'),
  ];
  if (!fields.every((field) => field === undefined || isOneWord(field))) return undefined;
  const [apiVersion, kind, name, namespace] = fields.map((field) => field?.value);
  return { header: { apiVersion, kind, name, namespace }, metadata: metadata.below };
}
