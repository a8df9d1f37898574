/** What the API server refuses of any object, whether or not Katib is asked. */
import { finding, type Finding } from '../../findings/finding';
import { decodeExperiment } from '../../katib/job-types';
import { isDnsLabel, isDnsName, labelProblems } from '../../krm/names';
import type { Resource } from '../../krm/resource';
import { mapAt, type Path, stringAt } from '../../text/json';

export function* metadata(experiment: Resource): Iterable<Finding> {
  const { value, losses } = decodeExperiment(experiment.source);
  const refuse = (problem: string, path: Path) =>
    finding('invalid-metadata', experiment.place(path), { problem });
  const flaws = losses.filter(({ kind, path }) =>
    path[0] === 'metadata' ? kind !== 'rewritten' : kind === 'unreadable' && path[0] !== 'spec',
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
  for (const { problem, path } of labelProblems(mapAt(value, 'metadata')))
    yield refuse(problem, ['metadata', ...path]);
}
