import { fail, type Locator } from '../../findings/finding';
import { Editor, ShapeError } from '../../text/editor';
import { sameDeepValue } from '../../text/embedded';
import { TextError } from '../../text/error';
import {
  asText,
  at,
  isEmptyCollection,
  type JsonMap,
  mapAt,
  type Path,
  samePath,
} from '../../text/json';
import type { Operation } from '../../text/operation';
import { WorkingValue } from '../../text/working-value';
import { changeOf, spellingOf } from './change';
import { APPLIED, type Change, readRecord, writeRecord } from './record';
import { Undo } from './undo';

const ANNOTATIONS = ['metadata', 'annotations'];
const RECORD = [...ANNOTATIONS, APPLIED];

/** Reports what goes wrong in an edit at its place in the object. */
function located<T>(locator: Locator, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ShapeError)
      fail('wrong-shape', locator.place(error.path), { expected: error.expected });
    if (error instanceof TextError) fail(error.code, locator.place(), { problem: error.message });
    throw error;
  }
}

/** Builds a patch for an object's value. */
export function edit(
  value: JsonMap,
  locator: Locator,
  build: (editor: Editor) => void,
): Operation[] {
  const editor = new Editor(value);
  located(locator, () => {
    build(editor);
  });
  return editor.operations;
}

/** One object's way through a run: the last hydration comes out, then the new one goes in. */
export class Revision {
  source: JsonMap;
  private readonly working: WorkingValue;
  private readonly changes: Change[] = [];
  /** The strings that were edited as YAML. */
  private readonly documents: Path[] = [];
  private finished: readonly Operation[] | undefined;

  constructor(
    private readonly stored: JsonMap,
    private readonly locator: Locator,
  ) {
    this.source = stored;
    this.working = new WorkingValue(stored);
  }

  get value(): JsonMap {
    return located(this.locator, () => mapAt(this.working.get([])));
  }

  undo(): void {
    const record = readRecord(asText(at(this.stored, ...RECORD)));
    if (typeof record === 'string')
      fail('unreadable-record', this.locator.place(RECORD), { problem: record });
    const operations = edit(this.stored, this.locator, (editor) => {
      editor.remove(RECORD);
      new Undo(editor, record.changes, this.locator).run();
      if (!record.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS)))
        editor.remove(ANNOTATIONS);
    });
    located(this.locator, () => {
      for (const operation of operations) this.working.apply(operation);
    });
    this.source = this.value;
  }

  apply(operations: readonly Operation[]): void {
    located(this.locator, () => {
      for (const operation of operations) this.record(operation);
    });
  }

  /** The whole patch, with the record added. Empty if the object comes out as it went in. */
  finish(): readonly Operation[] {
    if (this.finished) return this.finished;
    if (this.changes.length > 0) {
      this.apply(
        edit(this.value, this.locator, (editor) => {
          editor.ensure(ANNOTATIONS, {});
        }),
      );
      const emptyAnnotations = isEmptyCollection(at(this.source, ...ANNOTATIONS));
      const changes = [...located(this.locator, () => this.spellings()), ...this.changes];
      this.working.apply({
        op: 'add',
        path: RECORD,
        value: writeRecord({ changes, emptyAnnotations }),
      });
    }
    return (this.finished = sameDeepValue(this.value, this.stored) ? [] : this.working.operations);
  }

  private record(operation: Operation): void {
    const was = operation.op === 'add' ? undefined : this.working.get(operation.path);
    const before = this.working.view;
    const document = this.working.apply(operation);
    if (document && !this.documents.some((known) => samePath(known, document)))
      this.documents.push(document);
    // Orchestrators add and strip this map around each run, so recording it would make runs differ.
    const isRoutine =
      operation.op === 'add' &&
      samePath(operation.path, ANNOTATIONS) &&
      !isEmptyCollection(at(before, 'metadata'));
    if (!isRoutine) this.changes.push(changeOf(operation, was ?? null, before, this.working.view));
  }

  private spellings(): Change[] {
    if (this.documents.length === 0) return [];
    const editor = new Editor(this.value);
    new Undo(editor, this.changes, this.locator).run();
    const undone = editor.get([]) ?? null;
    return this.documents
      .map((path) => spellingOf(path, this.source, undone))
      .filter((change) => change !== undefined);
  }
}
