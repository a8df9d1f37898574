import { type Json, mapAt, parseJson, stringAt, valueAt } from '../text/json';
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

/** The start of a JSON object. Each captures what comes before the JSON: a `---` line, or a list item's dash. */
const JSON_DOCUMENT = /^(---\s|)\s*\{\s*"/;
const JSON_LIST_ITEM = /^( *- |(?=\[))\[?\{\s*"/;

/** Reads an object with `JSON.parse`, which is much faster than the YAML parser. Returns undefined if the text is not JSON. */
function readAsJson(text: string, inList: boolean): Json | undefined {
  const [, prefix] = (inList ? JSON_LIST_ITEM : JSON_DOCUMENT).exec(text) ?? [];
  if (prefix === undefined || text.length > LIMITS.documentBytes) return undefined;
  // An object that is not parsed is searched as text for its keys, which an escaped slash would hide.
  if (text.includes('\\/')) return undefined;
  const value = parseJson(text.slice(prefix.length));
  return text.startsWith('[') ? valueAt(value, 0) : value;
}

/**
 * Reads an object's header and the text of its `metadata` without the YAML parser, or returns
 * undefined if that is not possible. With `inList`, the text is a list whose only item is the object.
 */
export function scanHeader(
  text: string,
  inList = false,
): { header: Header; metadataText: string } | undefined {
  const json = readAsJson(text, inList);
  if (json !== undefined) {
    return { header: headerOf(json), metadataText: JSON.stringify(mapAt(json, 'metadata')) };
  }
  const topFields = scanMap(text, inList);
  const metadata = topFields?.get('metadata');
  if (!topFields || !metadata || metadata.value !== undefined) return undefined;
  const metadataFields = scanMap(metadata.below, false);
  if (!metadataFields) return undefined;
  const fields = [
    topFields.get('apiVersion'),
    topFields.get('kind'),
    metadataFields.get('name'),
    metadataFields.get('namespace'),
  ];
  if (!fields.every((field) => field === undefined || isOneWord(field))) return undefined;
  const [apiVersion, kind, name, namespace] = fields.map((field) => field?.value);
  return { header: { apiVersion, kind, name, namespace }, metadataText: metadata.below };
}
