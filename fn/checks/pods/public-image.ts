/** A cluster that pulls its trainers from a private registry may be unable to reach the collector's public one. */
import { finding } from '../../findings/finding';
import { stringAt } from '../../text/json';
import { type Check, trialsInUse } from '../check';
import { listTrialPods } from '../trial-pods';

const PUBLIC_REGISTRIES = [
  'docker.io',
  'index.docker.io',
  'ghcr.io',
  'gcr.io',
  'quay.io',
  'nvcr.io',
  'registry.k8s.io',
  'public.ecr.aws',
  'mcr.microsoft.com',
  'cgr.dev',
];

/** An image's first part is a host only if it has a dot or a port, or is `localhost`. */
function findPrivateRegistry(image: string): string | undefined {
  const host = /^([^/]*[.:][^/]*|localhost)\//.exec(image)?.[1];
  return host === undefined || PUBLIC_REGISTRIES.includes(host) ? undefined : host;
}

/** The setting `collector.registry` fixes this for every trial, so only the first is reported. */
export const publicCollectorImage: Check = function* ({ trials }) {
  for (const { collector, trainer, trial, place } of listTrialPods(trialsInUse(trials))) {
    if (!collector?.isImageAssumed || trial.config.collector.registry !== null) continue;
    const registry = findPrivateRegistry(stringAt(trainer?.fields, 'image') ?? '');
    if (registry === undefined) continue;
    yield finding('collector-image-public', place(), { image: collector.image, registry });
    return;
  }
};
