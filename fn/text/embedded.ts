/**
 * Reads embedded documents: YAML that is stored in a string, such as a ConfigMap's entry or Istio's
 * proxy annotation. The functions here let a path continue into such a string as if it were a map.
 */
import { resultOrError, TextError } from './error';
import { childAt, isMap, type Json, type JsonMap, type Path, sameValue } from './json';
import { memoize } from './memoize';
import { YamlText } from './yaml-text';

/** The YAML document in a string. It is cached, because the same string is read many times. */
export const embeddedDocument = memoize((text) => new YamlText(text));

/** The value of the YAML in a string, or the error that parsing it gave. */
export function embeddedValueOrError(text: string): Json | TextError {
  return resultOrError(TextError, () => embeddedDocument(text).value);
}

/** The value of the YAML in a string, if the YAML is valid and is a map. */
export function embeddedMap(text: string): JsonMap | undefined {
  const value = embeddedValueOrError(text);
  return value instanceof TextError || !isMap(value) ? undefined : value;
}

/** For a string, the YAML map that it holds, or undefined. Any other value is returned as it is. */
export function expandEmbedded(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? embeddedMap(value) : value;
}

/** The value at a path that may continue into embedded documents. */
export function expandedValueAt(value: Json | undefined, path: Path): Json | undefined {
  let found = value;
  for (let depth = 0; depth < path.length && found !== undefined; depth++) {
    found = childAt(expandEmbedded(found), path[depth] ?? '');
  }
  return found;
}

/** If a path continues into a string, returns the part of the path that leads to that string. */
export function findEmbeddedDocumentPath(root: Json, path: Path): Path | undefined {
  let found: Json | undefined = root;
  for (let depth = 0; depth < path.length; depth++) {
    if (typeof found === 'string') return path.slice(0, depth);
    found = childAt(found, path[depth] ?? '');
  }
  return undefined;
}

/** Deep equality that compares embedded documents by their values, whatever their formatting. */
export function sameExpandedValue(left: Json | undefined, right: Json | undefined): boolean {
  return sameValue(left, right, (leftText, rightText) => {
    const leftMap = embeddedMap(leftText);
    return leftMap !== undefined && sameExpandedValue(leftMap, embeddedMap(rightText));
  });
}

/** How many lines of an embedded document come before a path within it. */
export function embeddedLinesBefore(text: string, path: Path): number {
  return embeddedMap(text) ? embeddedDocument(text).linesBefore(path) : 0;
}
