import { Failure, finding, type Finding } from '../findings/finding';
import type { Resource } from '../krm/resource';
import { isMap, type Json } from '../text/json';
import { leftoversIn, Salvage } from './leftovers';
import { hashOf } from './hash';
import { type Change, listStep, RECORD_PATH, type Steps } from './record';
import { markOf, recordOf, undoIn } from './restore';
import type { Mismatch, Undo } from './undo';

/** The undo stage for one object. Making one gives the object its `source`. */
export class Restoration {
  private undo: Undo | undefined;
  private salvaged: readonly string[] | undefined;

  constructor(
    readonly resource: Resource,
    private readonly force: boolean,
  ) {
    const record = recordOf(resource);
    const isMarked = markOf(resource) !== undefined;
    const isUnusable = isMarked || typeof record === 'string';
    if (isUnusable && !force) {
      const place = resource.place(RECORD_PATH);
      throw new Failure(
        typeof record === 'string'
          ? finding('unreadable-record', place, { problem: record })
          : finding('no-undo-record', place, {}),
      );
    }
    if (record ?? isMarked) {
      resource.restore((editor) => {
        this.undo = undoIn(editor, typeof record === 'string' ? undefined : record);
      });
    }

    const leftovers = leftoversIn(resource);
    if (leftovers.length === 0 && !isUnusable) return;
    if (!force) {
      const unrecorded = finding('generated-text-unrecorded', resource.place(leftovers[0]), {});
      throw new Failure(this.findings()[0] ?? unrecorded);
    }
    resource.restore((editor) => {
      this.salvaged = new Salvage(editor, leftovers).taken;
    });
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

/** A container's scripts are left out, as they would hide the rest. */
function excerpt(values: readonly Json[]): string {
  const [only] = values;
  if (values.length > 1 || !isMap(only)) return JSON.stringify(values.length > 1 ? values : only);
  return JSON.stringify(only, (_, value: Json) =>
    typeof value === 'string' && value.includes('\n') ? '(a script)' : value,
  );
}
