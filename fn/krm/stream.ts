import { fail, Failure, finding, type Finding } from '../findings/finding';
import { withoutBom } from '../text/read/encoding';
import { isMap, type Json } from '../text/json';
import { LIMITS, MIB } from '../text/limits';
import { strayCharacterIn } from '../text/read/lookalikes';
import { splitStream } from '../text/read/split';
import { originsIn } from './located-text';
import { Manifest } from './manifest';

/** The text of a file or a stream. */
export interface Input {
  name: string;
  text: string;
  /** It was found by searching a folder, so it may be YAML of another sort. */
  found?: boolean;
}

const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata'].map(
  (key) => new RegExp(`(?:^|[{,]\\s*)["']?${key}["']?\\s*:`, 'm'),
);

export function checkSize(name: string, size: number): void {
  if (size <= LIMITS.inputBytes) return;
  fail(
    'limit-exceeded',
    { file: name },
    { problem: `the input is larger than ${LIMITS.inputBytes / MIB} MiB` },
  );
}

/** An input's documents, not yet identified. */
export function documentsIn({ name, text: raw }: Input): Manifest[] {
  checkSize(name, raw.length);
  const text = withoutBom(raw);
  const originAt = originsIn(name, text);
  const stray = strayCharacterIn(text);
  if (stray) fail(stray.code, originAt(stray.offset), { problem: stray.message });
  return splitStream(text).map((piece) =>
    Object.assign(new Manifest(piece.text, originAt(piece.offset)), {
      margins: { before: piece.before, after: piece.after },
    }),
  );
}

export function readStream(inputs: readonly Input[]): {
  manifests: Manifest[];
  findings: Finding[];
} {
  const manifests: Manifest[] = [];
  const findings: Finding[] = [];
  for (const input of inputs) {
    for (const manifest of documentsIn(input)) {
      try {
        manifests.push(manifest.identify());
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        const value = error.finding.code === 'not-an-object' ? manifest.frame.value : undefined;
        if (value !== null && (!input.found || looksLikeObject(manifest, value))) throw error;
        findings.push(finding('file-ignored', manifest.origin, {}));
      }
    }
  }
  return { manifests, findings };
}

/** A broken object is an error even in a folder. Chart.yaml has one of these fields; an object has more. */
function looksLikeObject({ yaml }: Manifest, value: Json | undefined): boolean {
  // The text of an OpenAPI document names them all, but not at its top.
  const text =
    isMap(value) && !('items' in value) ? `${Object.keys(value).join(':\n')}:` : yaml.text;
  return OBJECT_FIELDS.filter((field) => field.test(text)).length > 1;
}
