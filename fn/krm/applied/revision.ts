import { fail, type Locator } from '../../findings/finding';
import { Editor, ShapeError } from '../../text/editor';
import { flattened, sameDeepValue } from '../../text/embedded';
import { TextError } from '../../text/error';
import {
  asText,
  at,
  isEmptyCollection,
  type JsonMap,
  mapAt,
  type Path,
  sameValue,
} from '../../text/json';
import { applyOperation, type Operation } from '../../text/operation';
import { changeOf, spellingOf } from './change';
import { APPLIED, type Change, readRecord, writeRecord } from './record';
import { Undo } from './undo';

const ANNOTATIONS = ['metadata', 'annotations'];
const RECORD = [...ANNOTATIONS, APPLIED];

/** Builds a patch for an object's value, and reports a field of the wrong shape at its place. */
export function edit(
  value: JsonMap,
  locator: Locator,
  build: (editor: Editor) => void,
): Operation[] {
  const editor = new Editor(value);
  try {
    build(editor);
  } catch (error) {
    if (error instanceof ShapeError)
      fail('wrong-shape', locator.place(error.path), { expected: error.expected });
    if (error instanceof TextError) fail(error.code, locator.place(), { problem: error.message });
    throw error;
  }
  return editor.operations;
}

/** One object's way through a run: the last hydration comes out, then the new one goes in. */
export class Revision {
  source: JsonMap;
  value: JsonMap;
  private readonly operations: Operation[] = [];
  private readonly changes: Change[] = [];
  /** The strings that were edited as YAML, by the JSON of their paths. */
  private readonly documents = new Map<string, Path>();
  private finished: Operation[] | undefined;

  constructor(
    private readonly stored: JsonMap,
    private readonly locator: Locator,
  ) {
    this.source = this.value = stored;
  }

  undo(): void {
    const record = readRecord(asText(at(this.stored, ...RECORD)));
    if (typeof record === 'string')
      fail('unreadable-record', this.locator.place(RECORD), { problem: record });
    const operations = edit(this.value, this.locator, (editor) => {
      editor.remove(RECORD);
      new Undo(editor, record.changes, this.locator).run();
      if (!record.emptyAnnotations && isEmptyCollection(editor.get(ANNOTATIONS)))
        editor.remove(ANNOTATIONS);
    });
    for (const operation of operations) this.step(operation);
    this.source = this.value;
  }

  apply(operations: readonly Operation[]): void {
    for (const operation of operations) {
      const before = this.value;
      const { path } = this.step(operation);
      if (path !== operation.path) this.documents.set(JSON.stringify(path), path);
      // Orchestrators add and strip this map around each run, so recording it would make runs differ.
      const isRoutine = operation.op === 'add' && sameValue([...operation.path], ANNOTATIONS);
      if (isRoutine && !isEmptyCollection(before.metadata)) continue;
      this.changes.push(changeOf(operation, before, this.value));
    }
  }

  /** The whole patch, with the record added. Empty if the object comes out as it went in. */
  finish(): Operation[] {
    if (this.finished) return this.finished;
    if (this.changes.length > 0) {
      this.apply(
        edit(this.value, this.locator, (editor) => {
          editor.ensure(ANNOTATIONS, {});
        }),
      );
      const emptyAnnotations = isEmptyCollection(at(this.source, ...ANNOTATIONS));
      this.step({
        op: 'add',
        path: RECORD,
        value: writeRecord({ changes: [...this.spellings(), ...this.changes], emptyAnnotations }),
      });
    }
    return (this.finished = sameDeepValue(this.value, this.stored) ? [] : this.operations);
  }

  private spellings(): Change[] {
    if (this.documents.size === 0) return [];
    const editor = new Editor(this.value);
    new Undo(editor, this.changes, this.locator).run();
    return [...this.documents.values()].flatMap((path) => {
      const change = spellingOf(path, this.source, editor.get([]) ?? null);
      return change ? [change] : [];
    });
  }

  private step(operation: Operation): Operation {
    const flat = flattened(this.value, operation);
    this.value = mapAt(applyOperation(this.value, flat));
    this.operations.push(flat);
    return flat;
  }
}
