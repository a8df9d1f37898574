import type { Catalogue } from '../entry';

/** Input that cannot be read, and output that cannot be written. */
export const INPUT_ENTRIES = {
  'empty-input': {
    severity: 'error',
    message: '{problem}',
    remedy:
      'Give Kubernetes manifests to `katib-hydrate render`, or a ResourceList on stdin to `katib-hydrate` by itself.',
    why: 'Empty output would make kpt delete every file and Argo CD prune every object. So empty input is accepted only with --allow-empty.',
  },
  'unreadable-input': {
    severity: 'error',
    message: 'This path cannot be read: {problem}',
    remedy: 'Check the path and its permissions.',
    why: 'A file that was left out silently would be missing from the cluster.',
  },
  'invalid-yaml': {
    severity: 'error',
    message: 'Invalid YAML: {problem}',
    remedy: 'Correct the YAML at that line.',
    why: '`check` parses every document. The other commands parse only the documents that they need, or whose kind they cannot tell otherwise.',
  },
  'limit-exceeded': {
    severity: 'error',
    message: 'The input is over a limit: {problem}',
    remedy: 'Split the input, and use less nesting and fewer YAML aliases.',
    why: 'Size, nesting and alias expansion are limited so that one file cannot exhaust a shared CI runner.',
  },
  'not-a-resource-list': {
    severity: 'error',
    message: 'The input is not a ResourceList: {problem}',
    remedy: 'For plain manifests, run `katib-hydrate render -`.',
    why: 'With no arguments katib-hydrate runs as a KRM function, and expects one ResourceList from kpt or kustomize.',
  },
  'not-an-object': {
    severity: 'error',
    message: 'This is not a Kubernetes object: it has no {missing}',
    remedy: 'Add the field, or leave the document out of the input.',
    why: 'katib-hydrate never drops a document from stdin or from a file that you name, so each one has to be an object.',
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
    remedy: "Correct the setting. katib-hydrate's docs/configuration.md lists every one.",
    why: 'If a wrong setting were ignored, the manifests would look right, but would not do what you asked.',
  },
  'invalid-annotation': {
    severity: 'error',
    message: '{problem}',
    remedy: 'Correct or remove the annotation.',
    why: 'The annotations under katib-hydrate.dev/ choose modes for one object, so a misspelt one would leave the object with the wrong mode.',
  },
  'wrong-shape': {
    severity: 'error',
    message: 'This field must be {expected}',
    remedy: 'Correct the field.',
    why: 'katib-hydrate has to read or edit this field, and cannot tell what was meant.',
  },
  'edit-failed': {
    severity: 'error',
    message: 'This object cannot be edited safely: {problem}',
    remedy:
      'Write the object in plain block YAML. Please also report the YAML that failed, as a bug.',
    why: 'Before anything is written, edited text is parsed again and compared with the intended value. That check is skipped only where whole lines are added to plain block YAML.',
  },
  'layout-impossible': {
    severity: 'error',
    message: 'This object cannot be given a file in the {layout} layout: {problem}',
    remedy: 'Correct the input, or print to stdout by leaving out -o.',
    why: 'Each object needs a file of its own, and Config Sync also needs the Namespace of each namespaced object.',
  },
  'unwritable-output': {
    severity: 'error',
    message: 'The output cannot be written here: {problem}',
    remedy: 'Fix that problem and try again, or choose another path.',
    why: '`render -o` replaces and removes only the files that it wrote before, and does not follow symbolic links.',
  },
  'internal-error': {
    severity: 'error',
    message: 'katib-hydrate failed: {problem}',
    remedy: 'Please report this as a bug, with the input that caused it.',
    why: 'This is a bug in katib-hydrate. Nothing was written.',
  },
} as const satisfies Catalogue;
