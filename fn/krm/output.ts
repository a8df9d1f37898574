/** The texts that a run's manifests become, in the order of application. */
import { listAt, type Path } from '../text/json';
import { withFinalNewline } from '../text/lines';
import { type Operation, reordering } from '../text/operation';
import type { Manifest } from './manifest';
import { tiersOf } from './order';
import type { Resource } from './resource';

export interface Written {
  manifest: Manifest;
  text: string;
}

export interface OutputOptions {
  /** Leave out the objects that never reach a cluster. */
  dropLocal: boolean;
  /** Whether to sort within a List. One that kpt writes back to its file stays as it is. */
  sortsList: (manifest: Manifest, list: Path) => boolean;
}

export function writeManifests(
  manifests: readonly Manifest[],
  { dropLocal, sortsList }: OutputOptions,
): Written[] {
  const tier = tiersOf(manifests.flatMap((manifest) => manifest.resources));
  const rank = (resources: readonly Resource[]) =>
    resources.reduce((least, resource) => Math.min(least, tier(resource)), 99);
  const isKept = (resource: Resource) => !dropLocal || !resource.isLocal;

  const arrange = (manifest: Manifest, list: Path): Operation[] => {
    const members = listAt(manifest.value, ...list).map((): Resource[] => []);
    for (const resource of manifest.resources) {
      if (list.every((step, depth) => resource.path[depth] === step))
        members[Number(resource.path[list.length])]?.push(resource);
    }
    const stays = (member: Resource[]) => member.length === 0 || member.some(isKept);
    const removals = members.flatMap((member, index): Operation[] =>
      stays(member) ? [] : [{ op: 'remove', path: [...list, index] }],
    );
    const ranks = members.filter(stays).map(rank);
    // An alias has to stay behind its anchor.
    const sorts = sortsList(manifest, list) && !manifest.yaml.hasAliases;
    const order = [...ranks.keys()].sort((left, right) => (ranks[left] ?? 0) - (ranks[right] ?? 0));
    return [...removals.reverse(), ...(sorts ? reordering(list, order) : [])];
  };

  return manifests
    .filter(({ resources }) => resources.length === 0 || resources.some(isKept))
    .map((manifest) => ({ manifest, position: rank(manifest.resources.filter(isKept)) }))
    .sort((left, right) => left.position - right.position)
    .map(({ manifest }) => {
      const edits = manifest.resources.flatMap((resource) => resource.operations());
      return {
        manifest,
        text: manifest.patched([
          ...edits,
          ...manifest.lists.flatMap((list) => arrange(manifest, list)),
        ]),
      };
    });
}

/** A document with the comment-only ones that were around it. */
export function withMargins({ manifest: { margins }, text }: Written): string {
  return margins.before + (margins.after === '' ? text : withFinalNewline(text) + margins.after);
}
