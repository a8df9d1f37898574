import type { Catalogue } from '../entry';

/** What the shape of a repository, or the tool that delivers it, does to a render. */
export const DELIVERY_ENTRIES = {
  'built-folder': {
    severity: 'error',
    message: '{reason}, so it is read only once built: pipe `{build}` into katib-hydrate',
    remedy: 'Use that pipe, with --config for your config, or pass over the folder with --exclude.',
    why: 'Its files are not the objects that it stands for, and a render that lacked some would make Argo CD or Flux prune them. `check` reports this as info and goes on, unless nothing else is left to check.',
  },
  'earlier-render-ignored': {
    severity: 'warning',
    message: 'This folder holds an earlier render of the same objects, so its files are left out',
    remedy: 'Name only the source folders, or pass over this one with --exclude.',
    why: 'Read beside its source, what `render -o` wrote would give every object twice. `check` reports this as info.',
  },
  'helm-hook': {
    severity: 'warning',
    message: 'This is a Helm hook, which Helm 3 installs without showing it to a post-renderer',
    remedy:
      'Under Helm 3, make it an ordinary template, or hydrate the output of `helm template`. Under Helm 4 or Argo CD, suppress this finding.',
    why: 'It would reach the cluster unhydrated, and its trials could hang. Helm 4 and the Argo CD plugin hydrate hooks too.',
  },
} as const satisfies Catalogue;
