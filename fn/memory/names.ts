/** `names.hashSuffix`: an edit gives a new name, and so a new Experiment. */
import type { Resource } from '../krm/resource';
import { sourceHash } from '../undo/source-hash';

const LONGEST_NAME = 40;
const HASH_LENGTH = 7;

/** As much of a name as leaves room for a suffix. */
export function stemOf(name: string): string {
  return name.slice(0, LONGEST_NAME - HASH_LENGTH - 1).replace(/[-.]+$/, '');
}

export function withoutSuffix(name: string): string {
  return name.slice(0, -HASH_LENGTH - 1);
}

/** The source's name is in the hash, so two that are cut to one stem stay apart. */
export function hashedName({ name, source }: Resource): string {
  return `${stemOf(name)}-${sourceHash(source).padStart(HASH_LENGTH, '0')}`;
}
