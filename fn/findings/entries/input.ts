import type { Catalogue } from '../entry';

/** Input that cannot be read, and output that cannot be written. */
export const INPUT_ENTRIES = {
  'empty-input': {
    severity: 'error',
    message: '{problem}',
    remedy:
      'Give Kubernetes manifests to `render`, or a ResourceList on stdin to the bare command.',
    why: 'Empty output would make kpt delete every file and Argo CD prune every object, so it counts as a success only with --allow-empty.',
  },
  'unreadable-input': {
    severity: 'error',
    message: 'Cannot read it: {problem}',
    remedy: 'Check the path and its permissions.',
    why: 'A file that was left out silently would be missing from the cluster.',
  },
  'invalid-yaml': {
    severity: 'error',
    message: 'Invalid YAML: {problem}',
    remedy: 'Correct the YAML at that line.',
    why: '`check` parses every document. The other commands parse only those that they need or cannot identify.',
  },
  'limit-exceeded': {
    severity: 'error',
    message: 'Over a limit: {problem}',
    remedy: 'Split or flatten the input.',
    why: 'Size, nesting and alias expansion are bounded so that one file cannot exhaust a shared runner.',
  },
  'not-a-resource-list': {
    severity: 'error',
    message: 'The input is not a ResourceList: {problem}',
    remedy: 'For plain manifests, run `katib-hydrate render -`.',
    why: 'With no arguments the program is a KRM function, which kpt and kustomize feed one ResourceList.',
  },
  'not-an-object': {
    severity: 'error',
    message: 'This is not a Kubernetes object: it has no {missing}',
    remedy: 'Add the field, or leave the document out of the input.',
    why: 'Every document of a named file or a stream has to be an object, since none may be dropped.',
  },
  'file-ignored': {
    severity: 'info',
    message: 'This YAML is not a Kubernetes object, so it is left out',
    remedy: 'If it is meant to be one, give it apiVersion and kind.',
    why: 'Folders often hold Helm values, CI settings and the like beside manifests. A file is left out only if none of it looks like an object.',
  },
  'invalid-config': {
    severity: 'error',
    message: 'Invalid config: {problem}',
    remedy: 'Correct it; docs/configuration.md lists every field.',
    why: 'A setting that was ignored silently would give manifests that look right and are not.',
  },
  'invalid-annotation': {
    severity: 'error',
    message: '{problem}',
    remedy: 'Correct or remove the annotation.',
    why: 'The annotations under katib-hydrate.dev/ choose modes for one object, so a misspelt one must not pass.',
  },
  'wrong-shape': {
    severity: 'error',
    message: 'This must be {expected}',
    remedy: 'Correct the field.',
    why: 'The function has to read or edit this field, and cannot tell what was meant.',
  },
  'edit-failed': {
    severity: 'error',
    message: 'Cannot edit this object safely: {problem}',
    remedy: 'Write the object in plain block YAML, and please report the spelling that failed.',
    why: 'Edited text is read back and compared with the intended value before anything is written. Only whole lines added to plain block YAML are spared that.',
  },
  'layout-impossible': {
    severity: 'error',
    message: 'Cannot place this object in the {layout} layout: {problem}',
    remedy: 'Correct the input, or print a stream by leaving out -o.',
    why: 'Each object needs a file of its own, and Config Sync also needs the Namespace of each namespaced object.',
  },
  'unwritable-output': {
    severity: 'error',
    message: 'Cannot write it: {problem}',
    remedy: 'Clear the obstacle, or choose another folder, and render again.',
    why: '`render -o` replaces and removes only the files that it wrote before, and follows no link.',
  },
  'internal-error': {
    severity: 'error',
    message: 'katib-hydrate failed: {problem}',
    remedy: 'Please report this, with the input.',
    why: 'This is a fault in the function. Nothing was written.',
  },
} as const satisfies Catalogue;
