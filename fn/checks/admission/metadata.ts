/** What the API server refuses of any object, whether or not Katib is asked. */
import { finding, type Finding } from '../../findings/finding';
import { decodeExperiment } from '../../katib/job-types';
import { isDnsLabel, isDnsName, isKey, labelProblems } from '../../krm/names';
import type { Resource } from '../../krm/resource';
import { asText, listAt, mapAt, type Path, stringAt } from '../../text/json';

const OWNER_FIELDS = ['apiVersion', 'kind', 'name', 'uid'];

export function* metadata(experiment: Resource): Iterable<Finding> {
  const { value, losses } = decodeExperiment(experiment.source);
  const refuse = (problem: string, path: Path) =>
    finding('invalid-metadata', experiment.place(path), { problem });
  const flaws = losses.filter(({ kind, path }) =>
    path[0] === 'metadata'
      ? kind !== 'rewritten' && path.at(-1) !== 'fieldsV1'
      : kind === 'unreadable' && path[0] !== 'spec',
  );
  for (const { problem, path } of flaws) yield refuse(problem, path);
  if (flaws.length > 0) return;

  const [name, prefix, namespace] = ['name', 'generateName', 'namespace'].map((field) =>
    stringAt(value, 'metadata', field),
  );
  if (name === undefined && prefix === undefined) yield refuse('there is no name', ['metadata']);
  for (const [field, isValid] of Object.entries({
    name: name === undefined || isDnsName(name),
    generateName: prefix === undefined || isDnsName(prefix.replace(/-$/, 'x')),
    namespace: namespace === undefined || isDnsLabel(namespace),
  })) {
    const problem = `a ${field} has lower-case letters and digits, with hyphens only between them`;
    if (!isValid) yield refuse(problem, ['metadata', field]);
  }
  for (const [index, owner] of listAt(value, 'metadata', 'ownerReferences').entries()) {
    if (!OWNER_FIELDS.every((field) => stringAt(owner, field)))
      yield refuse(`an owner needs ${OWNER_FIELDS.join(', ')}`, [
        'metadata',
        'ownerReferences',
        index,
      ]);
  }
  for (const [index, finalizer] of listAt(value, 'metadata', 'finalizers').entries()) {
    if (!isKey(asText(finalizer)))
      yield refuse('a finalizer is named like the key of a label', [
        'metadata',
        'finalizers',
        index,
      ]);
  }
  for (const { problem, path } of labelProblems(mapAt(value, 'metadata')))
    yield refuse(problem, ['metadata', ...path]);
}
