/**
 * Under the setting `names.hashSuffix`, an Experiment is named `STEM-HASH`, with the hash of its
 * source. An edit of the source then gives a new name, and so a new Experiment.
 */
import type { Resource } from '../krm/resource';
import { sourceHash } from '../undo/source-hash';

/** Katib refuses an Experiment with a longer name. */
const MAX_NAME_LENGTH = 40;
const HASH_LENGTH = 7;

/** The start of a name, cut short enough to leave room for `-HASH`. */
export function stemOf(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH - HASH_LENGTH - 1).replace(/[-.]+$/, '');
}

/** Cuts off as many characters as `-HASH` has, whether or not the name ends in a hash. */
export function withoutHashSuffix(name: string): string {
  return name.slice(0, -HASH_LENGTH - 1);
}

/** The hash covers the source's whole name, so two long names with the same stem stay different. */
export function hashedName({ name, source }: Resource): string {
  return `${stemOf(name)}-${sourceHash(source).padStart(HASH_LENGTH, '0')}`;
}
