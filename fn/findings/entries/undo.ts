import type { Catalogue } from '../entry';

const FORCE = '`katib-hydrate render --force` (or revert --force)';

/** Objects that an earlier run hydrated, and whose hydration cannot simply be undone. */
export const UNDO_ENTRIES = {
  'generated-text-edited': {
    severity: 'error',
    message:
      'katib-hydrate wrote this, and it has been {what} since. This run would lose that change',
    remedy: `Run ${FORCE}, or change the config so that it generates this text. --force keeps your own values, and drops edits to generated scripts and containers.`,
    why: "Each render first removes what the last one added. Under --force, a plain value that you put in place of a generated one, such as a collector's kind, counts as your own from then on. An edit is no error if this render would generate the same text.",
  },
  'generated-text-unrecorded': {
    severity: 'error',
    message:
      'katib-hydrate generated this, but the annotation katib-hydrate.dev/applied does not list it, so it cannot be undone safely',
    remedy: `Run ${FORCE} to remove it, or restore the annotation.`,
    why: 'The text was copied from another object, or the annotation was removed. A render would take the text for your own, and generate it a second time.',
  },
  'unreadable-record': {
    severity: 'error',
    message:
      'The last hydration cannot be undone, because the annotation katib-hydrate.dev/applied {problem}',
    remedy: `Restore the annotation, or run ${FORCE} to do without it. If a later release wrote it, upgrade katib-hydrate.`,
    why: 'The annotation lists what the last render changed. Each render starts by undoing those changes.',
  },
  'no-undo-record': {
    severity: 'error',
    message: 'This object was rendered with undoRecord: false, so it cannot be reverted exactly',
    remedy:
      'Use the source that it was rendered from, or run `katib-hydrate revert --force` to remove what can be recognised as generated.',
    why: 'With that setting, the annotation katib-hydrate.dev/applied does not list what was changed. A render passes such an object through unchanged.',
  },
  'generated-text-dropped': {
    severity: 'warning',
    message: '--force {what}',
    remedy: 'If you need any of it, add it to the config or to your own values, and render again.',
    why: 'This is always shown, whatever findings.suppress says, so that nothing is lost silently. findings.strict does not make it an error, since --force could then never succeed.',
  },
  'config-missing': {
    severity: 'warning',
    message: 'This run has no config, so it removes what an earlier config added, such as {what}',
    remedy: 'Give this run the config that the object was hydrated with.',
    why: 'Each render first undoes the last one. kustomize leaves the config out of its output, so a second run in a pipe would silently go back to the defaults.',
  },
} as const satisfies Catalogue;
