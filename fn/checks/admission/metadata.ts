/** What the API server itself refuses in an Experiment, whether or not Katib's webhook sees it. */
import { finding, type Finding, type Flaw } from '../../findings/finding';
import type { Loss } from '../../katib/go/decode';
import { decodeExperiment } from '../../katib/job-types';
import { isDnsLabel, isDnsName, isLabelKey, labelProblems } from '../../krm/names';
import type { Resource } from '../../krm/resource';
import { type JsonMap, listAt, mapAt, type Path, scalarText, stringAt } from '../../text/json';

const OWNER_FIELDS = ['apiVersion', 'kind', 'name', 'uid'];
const NAME_VALIDATORS = {
  name: isDnsName,
  // A prefix may end in a hyphen, since more characters will follow.
  generateName: (prefix: string) => isDnsName(prefix.replace(/-$/, 'x')),
  namespace: isDnsLabel,
};

export function invalidMetadata(experiment: Resource): Finding[] {
  const refuse = (path: Path, problem: string) =>
    finding('invalid-metadata', experiment.place(path), { problem });
  const { value, losses } = decodeExperiment(experiment.source);
  const undecodable = losses.filter(isRefusedOutsideSpec);
  if (undecodable.length > 0) return undecodable.map(({ path, problem }) => refuse(path, problem));

  const flaws = [...findMetadataFlaws(mapAt(value, 'metadata'))];
  return flaws.map(([path, problem]) => refuse(['metadata', ...path], problem));
}

/** An unreadable value is refused anywhere, and an unknown field only in the metadata. The spec has its own rules. */
function isRefusedOutsideSpec({ kind, path }: Loss): boolean {
  if (path[0] === 'spec') return false;
  if (path[0] !== 'metadata') return kind === 'unreadable';
  // The content of `fieldsV1`, in managedFields, has no fixed form.
  return kind !== 'rewritten' && path.at(-1) !== 'fieldsV1';
}

/** The paths start inside the metadata. */
function* findMetadataFlaws(metadata: JsonMap): Iterable<Flaw> {
  if (!metadata.name && !metadata.generateName) yield [[], 'there is no name'];
  for (const [field, isValid] of Object.entries(NAME_VALIDATORS)) {
    if (!metadata[field] || isValid(scalarText(metadata[field]))) continue;
    yield [[field], `a ${field} has lower-case letters and digits, with hyphens only between them`];
  }
  for (const [index, owner] of listAt(metadata, 'ownerReferences').entries()) {
    if (!OWNER_FIELDS.every((field) => stringAt(owner, field))) {
      yield [['ownerReferences', index], `an owner needs ${OWNER_FIELDS.join(', ')}`];
    }
  }
  for (const [index, finalizer] of listAt(metadata, 'finalizers').entries()) {
    if (!isLabelKey(scalarText(finalizer))) {
      yield [['finalizers', index], 'a finalizer is named like the key of a label'];
    }
  }
  yield* labelProblems(metadata);
}
