import { fail, Failure, finding, type Finding } from '../findings/finding';
import { caught, TextError } from '../text/error';
import { withoutBom } from '../text/read/encoding';
import { isMap, type Json } from '../text/json';
import { inputLimiter } from '../text/limits';
import { refuseStrayCharacters } from '../text/read/lookalikes';
import { splitStream } from '../text/read/split';
import { originsIn } from './located-text';
import { Manifest } from './manifest';
import type { StoredResource } from './stored-resource';

/** The text of a file or a stream. */
export interface Input {
  name: string;
  text: string;
  /** It was found by searching a folder, so it may be YAML of another sort. */
  found?: boolean;
  /** The permissions of its file, if it is one. */
  mode?: number | undefined;
}

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata'];

/** An input's documents, not yet identified. */
export function documentsIn({ name, text: raw, mode }: Input, limit = inputLimiter()): Manifest[] {
  const text = withoutBom(raw);
  const originAt = originsIn(name, text);
  const error = caught(TextError, () => {
    limit(text);
    refuseStrayCharacters(text);
  });
  if (error) fail(error.code, originAt(error.offset), { problem: error.message });
  return splitStream(text).map((piece) =>
    Object.assign(new Manifest(piece.text, originAt(piece.offset)), {
      margins: { before: piece.before, after: piece.after },
      offset: raw.length - text.length + piece.offset,
      mode,
    }),
  );
}

export function readStream(inputs: readonly Input[]): {
  manifests: Manifest[];
  findings: Finding[];
} {
  const manifests: Manifest[] = [];
  const findings: Finding[] = [];
  const limit = inputLimiter();
  for (const input of inputs) {
    const documents = documentsIn(input, limit);
    const failures = documents.map(failureOf);
    // Half an object, cut off by a stray marker, looks like nothing. So a file is left out whole or not at all.
    const isForeign =
      input.found === true &&
      documents.every(
        (document, index) => failures[index] && !looksLikeObject(document, failures[index]),
      );
    for (const [index, document] of documents.entries()) {
      const failure = failures[index];
      if (!failure) manifests.push(document);
      else if (isForeign || valueOf(document, failure) === null)
        findings.push(finding('file-ignored', document.origin, {}));
      else throw failure;
    }
  }
  return { manifests, findings };
}

/** Identifies a document's objects, and returns what stops that. */
function failureOf(document: Manifest): Failure | undefined {
  const result = caught(Failure, () => document.identify());
  return result instanceof Failure ? result : undefined;
}

/** Undefined for a document that did not parse. */
function valueOf(document: Manifest, { finding: { code } }: Failure): Json | undefined {
  return code === 'not-an-object' ? document.frame.value : undefined;
}

/** A broken object is an error even in a folder. Chart.yaml has one of an object's fields; an object has more. */
function looksLikeObject(document: Manifest, failure: Failure): boolean {
  const value = valueOf(document, failure);
  const hasFields = (has: (field: string) => boolean) => OBJECT_FIELDS.filter(has).length > 1;
  // An OpenAPI document or a JSON patch names them all, but not at its top.
  if (Array.isArray(value) || (isMap(value) && !('items' in value)))
    return [value].flat().some((item) => isMap(item) && hasFields((field) => field in item));
  return hasFields((field) => document.yaml.text.includes(field));
}

export function objectsIn(inputs: readonly Input[]): StoredResource[] {
  return readStream(inputs).manifests.flatMap(({ resources }) => resources);
}
