/**
 * YAML inside a string, such as a ConfigMap's entry or Istio's proxy annotation. A path simply
 * carries on into it.
 */
import { TextError } from './error';
import { child, isMap, type Json, type JsonMap, type Path, sameValue } from './json';
import { memoize } from './memoize';
import { mapPaths, type Operation } from './operation';
import { YamlText } from './yaml-text';

const documentIn = memoize((text) => new YamlText(text));

/** The value that a string holds. Throws a TextError if it is not YAML. */
export function embeddedValue(text: string): Json {
  return documentIn(text).value;
}

/** The map that a string holds, if it holds one. */
export function embeddedMap(text: string): JsonMap | undefined {
  try {
    const value = embeddedValue(text);
    return isMap(value) ? value : undefined;
  } catch (error) {
    if (error instanceof TextError) return undefined;
    throw error;
  }
}

/** A value as the parent of a further step. */
export function entered(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? embeddedMap(value) : value;
}

export function deepAt(value: Json | undefined, path: Path): Json | undefined {
  let found = value;
  for (const step of path) found = child(entered(found), step);
  return found;
}

/** An operation that reaches into a string becomes the replacement of that string. */
export function flattened(root: Json, operation: Operation): Operation {
  let found: Json | undefined = root;
  for (const [depth, step] of operation.path.entries()) {
    if (typeof found === 'string') {
      const inner = documentIn(found);
      const within = flattened(
        inner.value,
        mapPaths(operation, (path) => path.slice(depth)),
      );
      return {
        op: 'replace',
        path: operation.path.slice(0, depth),
        value: patchedOnce(inner, within, operation),
      };
    }
    found = child(found, step);
  }
  return operation;
}

/** An operation is applied twice, by the editor that makes it and then for real. */
const results = new WeakMap<Operation, { from: string; to: string }>();

function patchedOnce(document: YamlText, within: Operation, operation: Operation): string {
  const known = results.get(operation);
  const to = known?.from === document.text ? known.to : document.patched([within]);
  results.set(operation, { from: document.text, to });
  return to;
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
