import { fail, Failure, finding, type Finding } from '../findings/finding';
import { Resource } from '../krm/resource';
import { Revision } from '../krm/revision';
import type { StoredResource } from '../krm/stored-resource';
import { isMap, type Json, stringAt } from '../text/json';
import { hashOf } from './hash';
import { leftoversIn, Salvage } from './leftovers';
import {
  type Change,
  listStep,
  readRecord,
  RECORD_ANNOTATION,
  RECORD_PATH,
  type Steps,
  type UndoRecord,
} from './record';
import { type Mismatch, type Undo, undoIn } from './undo';

/** The undo stage for one object. */
export class Restoration {
  readonly resource: Resource;
  /** The edits that lead back to its source, if it needs any. */
  readonly revision: Revision | undefined;
  /** The record that they went by. */
  readonly record: UndoRecord | undefined;
  private readonly undo: Undo | undefined;
  private readonly salvaged: readonly string[] | undefined;

  constructor(
    stored: StoredResource,
    private readonly force: boolean,
    namespace?: string,
  ) {
    const text = stored.annotation(RECORD_ANNOTATION);
    const read = text === undefined ? undefined : readRecord(text);
    this.record = typeof read === 'object' && read.changes ? read : undefined;
    const isUnusable = read !== this.record;
    if (typeof read === 'string' && !force)
      fail('unreadable-record', stored.place(RECORD_PATH), { problem: read });
    if (isUnusable && !force) fail('no-undo-record', stored.place(RECORD_PATH), {});
    if (text !== undefined) {
      this.revision = new Revision(stored, stored.stored);
      this.undo = this.revision.edit((editor) => undoIn(editor, this.record, force));
    }

    const leftovers = leftoversIn(stored, this.revision?.value);
    if (force && (leftovers.length > 0 || isUnusable)) {
      this.revision ??= new Revision(stored, stored.stored);
      this.salvaged = this.revision.edit((editor) => new Salvage(editor, leftovers).taken);
    }
    this.resource = new Resource(stored, namespace, this.revision?.value);
    if (force || leftovers.length === 0) return;
    const unrecorded = finding('generated-text-unrecorded', stored.place(leftovers[0]), {});
    throw new Failure(this.findings()[0] ?? unrecorded);
  }

  /** Whether the text that the last hydration put into the spec was all there, unedited. */
  get hasIntactSpec(): boolean {
    return !this.salvaged && !this.undo?.mismatches.some(({ path }) => path[0] === 'spec');
  }

  /** The changes of the last hydration that were still in the object. */
  get undone(): readonly Change[] {
    return this.undo?.undone ?? [];
  }

  /**
   * What undoing has cost the user: errors, or warnings under `--force`. An edit costs nothing
   * if this run's own changes make the same text, as after a merge or a new image tag.
   */
  findings(regenerated?: readonly Change[]): Finding[] {
    const { resource, salvaged } = this;
    const lost = (this.undo?.mismatches ?? []).filter(
      (found) => !regenerated || !agrees(found, regenerated),
    );
    if (!this.force)
      return lost.map(({ path, what }) =>
        finding('generated-text-edited', resource.place(path), { what }),
      );
    const dropped = lost.map(({ path, what, dropped: values }) =>
      finding('generated-text-dropped', resource.place(path), {
        what:
          values.length > 0
            ? `took out this edited text: ${excerpt(values)}`
            : `passed over generated text that was ${what}; what is here now counts as yours`,
      }),
    );
    if (!salvaged) return dropped;
    const taken = [...new Set(salvaged)].join(', ') || 'nothing but the annotation';
    const what = `had no record to go by, and took out ${taken}. Other generated labels, annotations and fields stay, as yours`;
    return [...dropped, finding('generated-text-dropped', resource.place(), { what })];
  }
}

/** What a change wrote, by a name that renames further up leave alone. A command's words are one. */
export function subjectOf(steps: Steps): string {
  const step = steps.findLast((candidate) => !/^\d+$/.test(candidate)) ?? '';
  return listStep(step).name ?? step;
}

function agrees({ steps, dropped }: Mismatch, regenerated: readonly Change[]): boolean {
  const alike = regenerated.filter((change) => subjectOf(change[1]) === subjectOf(steps));
  return dropped.length === 0
    ? alike.length === 0
    : dropped.every((value) => alike.some((change) => change[2] === hashOf(value)));
}

/** A container's scripts are left out, as they would hide the rest. So are its variables' values, which may be secret. */
function excerpt(values: readonly Json[]): string {
  const [only] = values;
  if (values.length > 1 || !isMap(only)) return JSON.stringify(values.length > 1 ? values : only);
  const isVariable = 'value' in only;
  return JSON.stringify(isVariable ? namedOnly(only) : only, (key, value: Json) => {
    if (key === 'env') return [value].flat().map(namedOnly);
    return typeof value === 'string' && value.includes('\n') ? '(a script)' : value;
  });
}

/** An item of `env` that is no variable with a name may be anything, such as `TOKEN=abc`. */
function namedOnly(variable: Json): Json {
  const name = stringAt(variable, 'name')?.replace(/=.*/s, '');
  return name === undefined ? '(hidden)' : { name, value: '(hidden)' };
}
