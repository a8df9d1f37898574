/**
 * What an entry's additions refer to, and do not hold. `{"$script": ID}` stands for a script that
 * the lock has once. `{"$source": PATH}` stands for a value of the user's that hydration copied.
 * Where it also edited that, `pieces` lists our own text and the stretches of theirs, as `[FROM, TO]`.
 */
import { diffWordsWithSpace } from 'diff';
import {
  asText,
  at,
  isMap,
  type Json,
  type JsonMap,
  nodesIn,
  numberAt,
  type Path,
  showPath,
  stringAt,
} from '../../text/json';
import { hashOf } from '../../undo/hash';
import type { Addition } from '../additions';
import { pathIn, pathText } from './lines';

export type Scripts = Map<string, string>;

/** A value of the user's, and its place in the source. */
interface Owned {
  path: Path;
  text: string;
}

/** We write these whatever the user has written, so they give nothing away. */
const COMMON_WORDS = ['', 'sh', '-c', 'true', 'false'];

export function scriptId(script: string): string {
  return `script-${hashOf(script)}`;
}

/** Puts references in place of the user's values and of scripts, which it adds to `scripts`. */
export function withReferences(
  additions: readonly Addition[],
  source: JsonMap,
  scripts: Scripts,
): Addition[] {
  const owned = usersValues(source);
  const referenceTo = (text: string, path: Path): Json => {
    const copied = owned.find((own) => own.text === text);
    if (copied) return { $source: pathText(copied.path) };
    const edited = editedAnnotation(text, path, owned);
    if (edited) return edited;
    const id = scriptId(text);
    const isIdFree = (scripts.get(id) ?? text) === text;
    if (!text.includes('\n') || !isIdFree) return text;
    scripts.set(id, text);
    return { $script: id };
  };
  return replacing(additions, (value, path) =>
    typeof value === 'string' ? referenceTo(value, path) : undefined,
  );
}

/** `refuse` is given the end of a sentence about a reference that leads nowhere. */
export function withoutReferences(
  additions: readonly Addition[],
  source: JsonMap,
  scripts: Scripts,
  refuse: (problem: string) => never,
): Addition[] {
  return replacing(additions, (value) => {
    const id = stringAt(value, '$script');
    if (id !== undefined)
      return scripts.get(id) ?? refuse(`needs ${id}, which is missing or has been edited`);
    const path = stringAt(value, '$source');
    if (path === undefined) return undefined;
    const own =
      stringAt(source, ...pathIn(path)) ?? refuse(`needs ${path}, which its source lacks`);
    const pieces = at(value, 'pieces');
    return Array.isArray(pieces) ? pieces.map((piece) => textOf(piece, own)).join('') : own;
  });
}

/** We add items to a comma list of the user's, and a key to their proxy's config. */
function editedAnnotation(text: string, path: Path, owned: readonly Owned[]): Json | undefined {
  const versions = owned
    .filter((own) => isAnnotation(own.path) && own.path.at(-1) === path.at(-1))
    .map((own) => ({ $source: pathText(own.path), pieces: piecesOf(text, own.text) }));
  const spelledOut = ({ pieces }: { pieces: Json[] }) => pieces.map(asText).join('').length;
  const [closest] = versions.sort((left, right) => spelledOut(left) - spelledOut(right));
  return closest && spelledOut(closest) < text.length ? closest : undefined;
}

function piecesOf(text: string, own: string): Json[] {
  const pieces: Json[] = [];
  let position = 0;
  for (const { value, added, removed } of diffWordsWithSpace(own, text)) {
    const end = added ? position : position + value.length;
    if (!removed) pieces.push(added ? value : [position, end]);
    position = end;
  }
  return pieces;
}

function textOf(piece: Json, own: string): string {
  return typeof piece === 'string' ? piece : own.slice(numberAt(piece, 0), numberAt(piece, 1));
}

export function scriptIdsIn(additions: readonly Addition[]): string[] {
  const values = additions.map((addition) => ('value' in addition ? addition.value : null));
  return [...nodesIn(values)].flatMap(([, value]) => stringAt(value, '$script') ?? []);
}

/** The images, arguments, variables and annotations in a spec, in an order that no tool changes. */
function usersValues(source: JsonMap): Owned[] {
  const found = [...nodesIn(source.spec ?? null, ['spec'])].flatMap(([path, text]) =>
    typeof text === 'string' && isPrivate(path) && !COMMON_WORDS.includes(text)
      ? [{ path, text }]
      : [],
  );
  return found.sort((left, right) => (showPath(left.path) < showPath(right.path) ? -1 : 1));
}

function isPrivate(path: Path): boolean {
  const key = path.at(-1);
  const parent = path.at(-2);
  const isArgument = key === 'script' || parent === 'command' || parent === 'args';
  const isVariable = key === 'value' && path.at(-3) === 'env';
  return key === 'image' || isArgument || isVariable || isAnnotation(path);
}

function isAnnotation(path: Path): boolean {
  return path.at(-2) === 'annotations';
}

/** Gives what is to stand in a value's place, or undefined to go on with its parts. */
type Replace = (value: Json, path: Path) => Json | undefined;

function replacing(additions: readonly Addition[], replace: Replace): Addition[] {
  return additions.map((addition) => {
    const inValue = (value: Json) => replaced(value, addition.path, replace);
    if (addition.verb === 'set') return { ...addition, value: inValue(addition.value) };
    if (addition.verb === 'insert') return { ...addition, value: addition.value.map(inValue) };
    return addition;
  });
}

function replaced(value: Json, path: Path, replace: Replace): Json {
  const replacement = replace(value, path);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value))
    return value.map((item, index) => replaced(item, [...path, index], replace));
  if (!isMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, replaced(item, [...path, key], replace)]),
  );
}
