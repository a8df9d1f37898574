/**
 * In a lock, some strings in the additions are replaced by references. That keeps the lock small,
 * and keeps the user's values, which may be secret, out of it.
 *
 * - `{"$script": ID}` stands for a script, which the lock stores once for all entries.
 * - `{"$source": PATH}` stands for a value that hydration copied from that path in the source.
 * - `{"$source": PATH, "pieces": [...]}` stands for a value that hydration copied and edited. Each
 *   piece is either text that hydration wrote, or `[FROM, TO]`, a slice of the source's value.
 */
import { diffWordsWithSpace } from 'diff';
import {
  formatFieldPath,
  isMap,
  type Json,
  type JsonMap,
  numberAt,
  type Path,
  scalarText,
  stringAt,
  valueAt,
  walkJson,
} from '../../text/json';
import { hashOf } from '../../undo/hash';
import type { Addition } from '../additions';
import { formatPath, parsePath } from './lines';

/** A lock's scripts, by ID. */
export type Scripts = Map<string, string>;

/** A string in the source that must not appear in a lock. */
interface PrivateValue {
  path: Path;
  text: string;
}

/** Hydration writes these words whatever the user has written, so they reveal nothing. */
const COMMON_WORDS = ['', 'sh', '-c', 'true', 'false'];

export function scriptId(script: string): string {
  return `script-${hashOf(script)}`;
}

/** Replaces the user's values and the scripts by references, and adds the scripts to `scripts`. */
export function withReferences(
  additions: readonly Addition[],
  source: JsonMap,
  scripts: Scripts,
): Addition[] {
  const privateValues = findPrivateValues(source);
  return replaceValues(additions, (value, path) => {
    if (typeof value !== 'string') return undefined;
    const original = privateValues.find(({ text }) => text === value);
    if (original) return { $source: formatPath(original.path) };
    return (
      referToEditedAnnotation(value, path, privateValues) ?? referToScript(value, scripts) ?? value
    );
  });
}

/** Any text of several lines counts as a script, unless another script already has the same ID. */
function referToScript(text: string, scripts: Scripts): Json | undefined {
  if (!text.includes('\n')) return undefined;
  const id = scriptId(text);
  if (scripts.has(id) && scripts.get(id) !== text) return undefined;
  scripts.set(id, text);
  return { $script: id };
}

/**
 * Hydration edits some of the user's annotations: it adds items to a comma list, and a key to the
 * proxy's config. Of the source's annotations with the same key, this refers to the one that leaves
 * the least text to write out. It returns undefined if none of them shares any text.
 */
function referToEditedAnnotation(
  text: string,
  path: Path,
  privateValues: readonly PrivateValue[],
): Json | undefined {
  const references = privateValues
    .filter((original) => isAnnotation(original.path) && original.path.at(-1) === path.at(-1))
    .map((original) => ({
      $source: formatPath(original.path),
      pieces: splitIntoPieces(text, original.text),
    }));
  const literalLength = ({ pieces }: { pieces: Json[] }) => pieces.map(scalarText).join('').length;
  const [best] = references.sort((left, right) => literalLength(left) - literalLength(right));
  return best && literalLength(best) < text.length ? best : undefined;
}

function splitIntoPieces(edited: string, original: string): Json[] {
  const pieces: Json[] = [];
  let offset = 0;
  for (const { value, added, removed } of diffWordsWithSpace(original, edited)) {
    if (added) {
      pieces.push(value);
      continue;
    }
    if (!removed) pieces.push([offset, offset + value.length]);
    offset += value.length;
  }
  return pieces;
}

/**
 * Replaces each reference by the text that it stands for. If that text is missing, `refuse` is
 * called with the end of a sentence whose subject is the entry.
 */
export function resolveReferences(
  additions: readonly Addition[],
  source: JsonMap,
  scripts: Scripts,
  refuse: (problem: string) => never,
): Addition[] {
  return replaceValues(additions, (value) => {
    const id = stringAt(value, '$script');
    if (id !== undefined) {
      return scripts.get(id) ?? refuse(`needs ${id}, which is missing or has been edited`);
    }
    const path = stringAt(value, '$source');
    if (path === undefined) return undefined;
    const original = stringAt(source, ...parsePath(path));
    if (original === undefined) return refuse(`needs ${path}, which its source lacks`);
    const pieces = valueAt(value, 'pieces');
    if (!Array.isArray(pieces)) return original;
    return pieces.map((piece) => textOfPiece(piece, original)).join('');
  });
}

function textOfPiece(piece: Json, original: string): string {
  return typeof piece === 'string' ? piece : original.slice(numberAt(piece, 0), numberAt(piece, 1));
}

export function scriptIdsIn(additions: readonly Addition[]): string[] {
  const values = additions.map((addition) => ('value' in addition ? addition.value : null));
  return [...walkJson(values)].flatMap(([, value]) => stringAt(value, '$script') ?? []);
}

/**
 * The images, arguments, variables and annotations in a source's spec. They are sorted by path, so
 * that a tool which reorders keys does not change which of two equal values is referred to.
 */
function findPrivateValues(source: JsonMap): PrivateValue[] {
  const values: PrivateValue[] = [];
  for (const [path, text] of walkJson(source.spec ?? null, ['spec'])) {
    if (typeof text !== 'string' || COMMON_WORDS.includes(text)) continue;
    if (isPrivatePath(path)) values.push({ path, text });
  }
  return values.sort((left, right) =>
    formatFieldPath(left.path) < formatFieldPath(right.path) ? -1 : 1,
  );
}

function isPrivatePath(path: Path): boolean {
  const key = path.at(-1);
  const parent = path.at(-2);
  const isArgument = key === 'script' || parent === 'command' || parent === 'args';
  const isVariable = key === 'value' && path.at(-3) === 'env';
  return key === 'image' || isArgument || isVariable || isAnnotation(path);
}

function isAnnotation(path: Path): boolean {
  return path.at(-2) === 'annotations';
}

/** Returns the replacement for a value, or undefined to have the value's children tried instead. */
type Replacer = (value: Json, path: Path) => Json | undefined;

/** A copy of the additions in which every value, at any depth, has been offered to the replacer. */
function replaceValues(additions: readonly Addition[], replacer: Replacer): Addition[] {
  return additions.map((addition) => {
    const replace = (value: Json) => replaceDeep(value, addition.path, replacer);
    if (addition.verb === 'set') return { ...addition, value: replace(addition.value) };
    if (addition.verb === 'insert') return { ...addition, value: addition.value.map(replace) };
    return addition;
  });
}

function replaceDeep(value: Json, path: Path, replacer: Replacer): Json {
  const replacement = replacer(value, path);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value)) {
    return value.map((item, index) => replaceDeep(item, [...path, index], replacer));
  }
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, replaceDeep(item, [...path, key], replacer)]),
  );
}
