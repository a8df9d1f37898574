/**
 * YAML inside a string, such as a ConfigMap's entry or Istio's proxy annotation. A path simply
 * carries on into it.
 */
import { caught, TextError } from './error';
import { child, isMap, type Json, type JsonMap, type Path, sameValue } from './json';
import { memoize } from './memoize';

import { YamlText } from './yaml-text';

export const documentIn = memoize((text) => new YamlText(text));

/** The value that a string holds, or why it holds none. */
export function embeddedOrError(text: string): Json | TextError {
  return caught(TextError, () => documentIn(text).value);
}

/** The map that a string holds, if it holds one. */
export function embeddedMap(text: string): JsonMap | undefined {
  const value = embeddedOrError(text);
  return value instanceof TextError || !isMap(value) ? undefined : value;
}

/** A value as the parent of a further step. */
export function entered(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? embeddedMap(value) : value;
}

export function deepAt(value: Json | undefined, path: Path): Json | undefined {
  let found = value;
  for (let depth = 0; depth < path.length && found !== undefined; depth++)
    found = child(entered(found), path[depth] ?? '');
  return found;
}

/** The part of a path that leads to a string, if the path runs on into one. */
export function documentAlong(root: Json, path: Path): Path | undefined {
  let found: Json | undefined = root;
  for (let depth = 0; depth < path.length; depth++) {
    if (typeof found === 'string') return path.slice(0, depth);
    found = child(found, path[depth] ?? '');
  }
  return undefined;
}

/** Equality that overlooks how embedded documents are spelled. */
export function sameDeepValue(left: Json | undefined, right: Json | undefined): boolean {
  return sameValue(left, right, (leftText, rightText) => {
    const inner = embeddedMap(leftText);
    return inner !== undefined && sameDeepValue(inner, embeddedMap(rightText));
  });
}

/** How many lines of an embedded document come before a path within it. */
export function embeddedLinesBefore(text: string, path: Path): number {
  return embeddedMap(text) ? documentIn(text).linesBefore(path) : 0;
}
