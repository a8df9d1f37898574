/** Reads files and YAML streams into manifests. */
import { fail, Failure, finding, type Finding } from '../findings/finding';
import { resultOrError, TextError } from '../text/error';
import { withoutBom } from '../text/read/encoding';
import { isMap, type Json } from '../text/json';
import { createInputLimitCheck } from '../text/limits';
import { refuseStrayCharacters } from '../text/read/lookalikes';
import { splitStream } from '../text/read/split';
import { createLineFinder } from './located-text';
import { Manifest } from './manifest';
import type { StoredResource } from './stored-resource';

/** The text of a file or a stream. */
export interface Input {
  name: string;
  text: string;
  /** The file was found by searching a folder, so it may be YAML that has nothing to do with Kubernetes. */
  isFromFolder?: boolean;
  /** The permissions of the file, if the input is one. */
  mode?: number | undefined;
}

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata'];

/** Splits an input into its documents, without yet looking for the objects in them. */
export function documentsIn(input: Input, checkLimits = createInputLimitCheck()): Manifest[] {
  const text = withoutBom(input.text);
  const bomLength = input.text.length - text.length;
  const lineAt = createLineFinder(input.name, text);
  const error = resultOrError(TextError, () => {
    checkLimits(text);
    refuseStrayCharacters(text);
  });
  if (error) fail(error.code, lineAt(error.offset), { problem: error.message });
  return splitStream(text).map((piece) => {
    const manifest = new Manifest(piece.text, lineAt(piece.offset));
    manifest.margins = { before: piece.before, after: piece.after };
    manifest.offset = bomLength + piece.offset;
    manifest.mode = input.mode;
    return manifest;
  });
}

/**
 * Reads the inputs and finds their objects. A document that is not an object is an error, with two
 * exceptions that give a finding: a null document, and a file from a folder that has no objects at all.
 */
export function readStream(inputs: readonly Input[]): {
  manifests: Manifest[];
  findings: Finding[];
} {
  const manifests: Manifest[] = [];
  const findings: Finding[] = [];
  const checkLimits = createInputLimitCheck();
  for (const input of inputs) {
    const documents = documentsIn(input, checkLimits);
    const failures = documents.map(tryFindingResources);
    // A file is ignored whole or not at all. If a stray `---` cuts an object in two, one half may not
    // look like an object, and ignoring that half would hide the mistake.
    const isUnrelatedFile =
      input.isFromFolder === true &&
      documents.every(
        (document, index) => failures[index] && !looksLikeObject(document, failures[index]),
      );
    for (const [index, document] of documents.entries()) {
      const failure = failures[index];
      if (!failure) manifests.push(document);
      else if (isUnrelatedFile || valueIfParsed(document, failure) === null) {
        findings.push(finding('file-ignored', document.origin, {}));
      } else throw failure;
    }
  }
  return { manifests, findings };
}

/** Finds a document's objects, and returns the failure if that is not possible. */
function tryFindingResources(document: Manifest): Failure | undefined {
  const result = resultOrError(Failure, () => document.findResources());
  return result instanceof Failure ? result : undefined;
}

/** The value of a document that is valid YAML but not an object. Returns undefined if it did not parse. */
function valueIfParsed(document: Manifest, failure: Failure): Json | undefined {
  return failure.finding.code === 'not-an-object' ? document.frame.value : undefined;
}

/**
 * Whether a document that could not be read was meant to be an object, which makes it an error even
 * in a folder. It takes two of an object's fields to show that, since Helm's Chart.yaml has one.
 */
function looksLikeObject(document: Manifest, failure: Failure): boolean {
  const value = valueIfParsed(document, failure);
  const hasTwoFields = (has: (field: string) => boolean) => OBJECT_FIELDS.filter(has).length > 1;
  const hasTwoKeys = (item: Json) => isMap(item) && hasTwoFields((field) => field in item);
  // Only top-level keys count where the value is known, because an OpenAPI document or a JSON Patch
  // has all the fields further down.
  if (Array.isArray(value)) return value.some(hasTwoKeys);
  if (isMap(value) && !('items' in value)) return hasTwoKeys(value);
  return hasTwoFields((field) => document.yaml.text.includes(field));
}

/** All the objects of some inputs. */
export function objectsIn(inputs: readonly Input[]): StoredResource[] {
  return readStream(inputs).manifests.flatMap(({ resources }) => resources);
}
