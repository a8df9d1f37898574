/** What `undoRecord: false` leaves in the record's place; docs/undo-format.md describes it. */
import { at, type Json, stringAt } from '../text/json';

export interface Mark {
  edition: 1 | 2;
  /** An Experiment's: the hash of its source's immutable spec. */
  source?: string | undefined;
  /** The hash of its source's name, if it has another now. */
  name?: string | undefined;
}

export function writeMark({ edition, source, name }: Mark): string {
  return JSON.stringify({ version: 2, edition, undo: false, source, name });
}

export function readMark(text: string): Mark | undefined {
  // Spares the parse of a record, which is long.
  if (text.length > 200) return undefined;
  let json: Json;
  try {
    json = JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
  const edition = at(json, 'edition');
  return at(json, 'version') === 2 && at(json, 'undo') === false && (edition === 1 || edition === 2)
    ? { edition, source: stringAt(json, 'source'), name: stringAt(json, 'name') }
    : undefined;
}
