import type { Catalogue } from '../entry';

/** Text that an earlier run hydrated. */
export const UNDO_ENTRIES = {
  'generated-text-edited': {
    severity: 'error',
    message: 'This was written by katib-hydrate, and has been {what} since',
    remedy:
      'Run `katib-hydrate render --force` (or revert --force) to keep your own values and drop any edit of our scripts and containers, or change the config so that it generates this text.',
    why: "Each render first takes out what the last one added, which would lose your edit. Under --force, a plain value that you put in place of ours, such as a collector's kind, becomes part of your source. Text that is just what this render would generate is no error.",
  },
  'generated-text-unrecorded': {
    severity: 'error',
    message: 'This was generated, but the record of the last hydration does not cover it',
    remedy:
      'Run `katib-hydrate render --force` (or revert --force) to take it out, or restore the katib-hydrate.dev/applied annotation.',
    why: 'It is a copy, or its record is gone. It would be taken for your own, and generated a second time.',
  },
  'unreadable-record': {
    severity: 'error',
    message: 'The record of the last hydration {problem}',
    remedy:
      'Restore the katib-hydrate.dev/applied annotation (upgrade if a later release wrote it), or do without it: `katib-hydrate render --force` (or revert --force).',
    why: 'That annotation holds what undoing needs, and each render starts by undoing the last.',
  },
  'no-undo-record': {
    severity: 'error',
    message: 'This was rendered with undoRecord: false, so nothing says how to revert it',
    remedy:
      'Use the source that it was rendered from, or run `katib-hydrate revert --force` to take out what can be recognised.',
    why: 'That setting leaves a short mark in place of the record. A render passes such an object through unchanged.',
  },
  'generated-text-dropped': {
    severity: 'warning',
    message: '--force {what}',
    remedy: 'If you need any of it, say so in the config or in your own values, and render again.',
    why: 'Nothing is dropped unsaid, so findings.suppress does not hide this; nor does findings.strict make it an error, which would leave no way out.',
  },
  'config-missing': {
    severity: 'warning',
    message: 'This run has no config, and takes away what an earlier one added, such as {what}',
    remedy: 'Give it the config that hydrated the object.',
    why: 'Each render undoes the last and starts from the source. kustomize leaves the config out of its output, so a second run in a pipe would quietly go back to the defaults.',
  },
} as const satisfies Catalogue;
