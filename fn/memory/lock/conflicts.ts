import { fail, type Locator } from '../../findings/finding';

interface NamedEntry extends Locator {
  name: string;
  namespace: string | undefined;
}

/** `NAMESPACE/NAME`, or the name alone for an entry that has no namespace. */
export function qualifiedName({ name, namespace }: NamedEntry): string {
  return namespace === undefined ? name : `${namespace}/${name}`;
}

/** Fails the run because two entries give one name and source different specs, and either may be live. */
export function failOnConflict(first: NamedEntry, second: NamedEntry): never {
  const { file = 'the input', line } = first.place();
  const other = line === undefined ? file : `${file}:${line}`;
  return fail('lock-conflict', second.place(), { name: qualifiedName(second), other });
}
