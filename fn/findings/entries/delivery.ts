import type { Catalogue } from '../entry';

/** Folders that cannot be read as plain manifests, and objects that a deployment tool treats specially. */
export const DELIVERY_ENTRIES = {
  'built-folder': {
    severity: 'error',
    otherSeverities: { info: 'the command is `check`, and there are other files to check' },
    message: '{reason}, so it has to be built first: pipe `{build}` into katib-hydrate',
    remedy: 'Use that pipe, with --config for your config, or skip the folder with --exclude.',
    why: "The folder's files are not the objects that its build produces. If a render lacked some of those, Argo CD or Flux would prune them.",
  },
  'earlier-render-ignored': {
    severity: 'warning',
    otherSeverities: { info: 'the command is `check`' },
    message: 'This folder holds an earlier render of the same objects, so its files are left out',
    remedy: 'Name only the source folders, or skip this one with --exclude.',
    why: 'Reading the output of `render -o` together with its source would give every object twice.',
  },
  'helm-hook': {
    severity: 'warning',
    message:
      'This is a Helm hook. Helm 3 does not pass hooks to a post-renderer, so it would be installed without being hydrated',
    remedy:
      'Under Helm 3, make it an ordinary template, or hydrate the output of `helm template`. Under Helm 4 or Argo CD, suppress this finding.',
    why: 'Trials that are not hydrated can hang in the mesh. Helm 4 and the Argo CD plugin hydrate hooks too.',
  },
} as const satisfies Catalogue;
