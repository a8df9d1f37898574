/** The texts that a run's manifests become, in the order of application. */
import { listAt, type Path } from '../text/json';
import { withFinalNewline } from '../text/lines';
import { type Operation, reordering } from '../text/edit/operation';
import { Manifest } from './manifest';
import { TIERS, type Tiers } from './order';
import type { Resource } from './resource';

export interface Written {
  manifest: Manifest;
  text: string;
}

export interface OutputOptions {
  tier: Tiers;
  /** Leave out the objects that never reach a cluster. */
  dropLocal: boolean;
  /** Whether to sort within a manifest's outermost List. One that kpt writes back to its file stays as it is. */
  sortsList: (manifest: Manifest) => boolean;
}

type Rank = (resources: readonly Resource[]) => number;

export function writeManifests(
  manifests: readonly Manifest[],
  { tier, dropLocal, sortsList }: OutputOptions,
): Written[] {
  const rank: Rank = (resources) =>
    resources.reduce<number>((least, resource) => Math.min(least, tier(resource)), TIERS.length);
  const isKept = (resource: Resource) => !dropLocal || !resource.isLocal;

  const write = (manifest: Manifest): Written => {
    const { resources, lists, origin, root } = manifest;
    const removals = resources.flatMap((resource): Operation[] =>
      isKept(resource) ? [] : [{ op: 'remove', path: resource.path }],
    );
    const text = manifest.patched([
      ...resources.flatMap((resource) => resource.operations()),
      ...removals.reverse(),
    ]);
    const list = lists.at(-1);
    if (!list || !sortsList(manifest)) return { manifest, text };
    return {
      manifest,
      text: sorted(
        text === manifest.yaml.text ? manifest : new Manifest(text, origin, root).identify(),
        list,
        rank,
      ),
    };
  };

  return manifests
    .filter(({ resources }) => resources.length === 0 || resources.some(isKept))
    .map((manifest) => ({ manifest, position: rank(manifest.resources.filter(isKept)) }))
    .sort((left, right) => left.position - right.position)
    .map(({ manifest }) => write(manifest));
}

/** A List in order, unless that would part an alias from its anchor. */
function sorted(manifest: Manifest, list: Path, rank: Rank): string {
  const members = listAt(manifest.value, ...list).map((): Resource[] => []);
  for (const resource of manifest.resources)
    members[Number(resource.path[list.length])]?.push(resource);
  const ranked = members.map((member, index) => ({ index, rank: rank(member) }));
  let latest = 0;
  const overtakers = ranked.filter(
    (member) => member.rank < (latest = Math.max(latest, member.rank)),
  );
  if (!overtakers.every(({ index }) => manifest.yaml.isMovable([...list, index])))
    return manifest.yaml.text;
  const order = ranked.sort((left, right) => left.rank - right.rank).map(({ index }) => index);
  return manifest.patched(reordering(list, order));
}

/** A document with the comment-only ones that were around it. */
export function withMargins({ manifest: { margins }, text }: Written): string {
  return margins.before + (margins.after === '' ? text : withFinalNewline(text) + margins.after);
}
