/** What the API server refuses of any object, whether or not Katib is asked. */
import { finding, type Finding, type Flaw } from '../../findings/finding';
import { decodeExperiment } from '../../katib/job-types';
import { isDnsLabel, isDnsName, isKey, labelProblems } from '../../krm/names';
import type { Resource } from '../../krm/resource';
import { asText, type JsonMap, listAt, mapAt, type Path, stringAt } from '../../text/json';

const OWNER_FIELDS = ['apiVersion', 'kind', 'name', 'uid'];
const NAMES = {
  name: isDnsName,
  generateName: (prefix: string) => isDnsName(prefix.replace(/-$/, 'x')),
  namespace: isDnsLabel,
};

export function metadata(experiment: Resource): Finding[] {
  const { value, losses } = decodeExperiment(experiment.source);
  const lost = losses.filter(({ kind, path }) =>
    path[0] === 'metadata'
      ? kind !== 'rewritten' && path.at(-1) !== 'fieldsV1'
      : kind === 'unreadable' && path[0] !== 'spec',
  );
  const refuse = (path: Path, problem: string) =>
    finding('invalid-metadata', experiment.place(path), { problem });
  return lost.length > 0
    ? lost.map(({ path, problem }) => refuse(path, problem))
    : [...flawsOf(mapAt(value, 'metadata'))].map(([path, why]) =>
        refuse(['metadata', ...path], why),
      );
}

function* flawsOf(metadata: JsonMap): Iterable<Flaw> {
  if (!metadata.name && !metadata.generateName) yield [[], 'there is no name'];
  for (const [field, isValid] of Object.entries(NAMES))
    if (metadata[field] && !isValid(asText(metadata[field])))
      yield [
        [field],
        `a ${field} has lower-case letters and digits, with hyphens only between them`,
      ];
  for (const [index, owner] of listAt(metadata, 'ownerReferences').entries())
    if (!OWNER_FIELDS.every((field) => stringAt(owner, field)))
      yield [['ownerReferences', index], `an owner needs ${OWNER_FIELDS.join(', ')}`];
  for (const [index, finalizer] of listAt(metadata, 'finalizers').entries())
    if (!isKey(asText(finalizer)))
      yield [['finalizers', index], 'a finalizer is named like the key of a label'];
  yield* labelProblems(metadata);
}
