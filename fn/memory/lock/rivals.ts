import { fail, type Locator } from '../../findings/finding';

interface Rival extends Locator {
  name: string;
  namespace: string | undefined;
}

export function qualifiedName({ name, namespace }: Rival): string {
  return namespace === undefined ? name : `${namespace}/${name}`;
}

/** Two specs for one name and source, and nothing to say which of them is live. */
export function refuseRivals(first: Rival, second: Rival): never {
  const { file = 'the input', line } = first.place();
  const other = line === undefined ? file : `${file}:${line}`;
  return fail('lock-conflict', second.place(), { name: qualifiedName(second), other });
}
