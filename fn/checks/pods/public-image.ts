/** A cluster that pulls its trainers from a registry of its own may be able to reach no other. */
import { finding } from '../../findings/finding';
import { stringAt } from '../../text/json';
import { type Check, inUse } from '../check';
import { podsIn } from '../trial-pods';

const PUBLIC_HOSTS =
  /^(?:(?:index\.)?docker\.io|ghcr\.io|gcr\.io|quay\.io|nvcr\.io|registry\.k8s\.io|public\.ecr\.aws|mcr\.microsoft\.com|cgr\.dev)$/;

/** An image's first part is a host only if it has a dot or a port, or is `localhost`. */
function ownRegistryOf(image: string): string | undefined {
  const host = /^([^/]*[.:][^/]*|localhost)\//.exec(image)?.[1];
  return host === undefined || PUBLIC_HOSTS.test(host) ? undefined : host;
}

/** One setting mends them all, so it is said once. */
export const publicCollector: Check = function* ({ trials }) {
  for (const { collector, trainer, trial, place } of podsIn(inUse(trials))) {
    if (!collector?.isImageAssumed || trial.config.collector.registry !== null) continue;
    const registry = ownRegistryOf(stringAt(trainer?.fields, 'image') ?? '');
    if (registry === undefined) continue;
    yield finding('collector-image-public', place(), { image: collector.image, registry });
    return;
  }
};
