import { finding } from '../../findings/finding';
import { collectorKindOf, collectorSourceField } from '../../katib/defaults';
import { asText, at, isAbsent, type Json, listAt, type Path } from '../../text/json';
import type { Rule } from './rule';

const SPEC = ['spec', 'metricsCollectorSpec'];

/** Judges the collector as written: it still has to run, even once we have told Katib that it is Push. */
export const collector: Rule = function* (experiment) {
  const spec = at(experiment.source, ...SPEC);
  const kind = collectorKindOf(spec);
  const refuse = (problem: string, ...path: Path) =>
    finding('invalid-collector', experiment.place([...SPEC, ...path]), { problem });
  if (kind === 'Push') return;
  const problem = sourceProblem(kind, spec);
  if (problem !== undefined) yield refuse(problem);
  for (const [index, filter] of listAt(spec, 'source', 'filter', 'metricsFormat').entries()) {
    const flaw = filterProblem(asText(filter));
    if (flaw !== undefined) yield refuse(flaw, 'source', 'filter', 'metricsFormat', index);
  }
};

function sourceProblem(kind: string, spec: Json | undefined): string | undefined {
  const file = (field: string) => asText(collectorSourceField(spec, 'fileSystemPath', field));
  const pathProblem = (...kinds: string[]) => {
    if (!file('path').startsWith('/')) return 'fileSystemPath.path is not absolute';
    return kinds.includes(file('kind'))
      ? undefined
      : `fileSystemPath.kind is not ${kinds.join(' or ')}`;
  };
  switch (kind) {
    case 'StdOut':
      return undefined;
    case 'File':
      if (!['TEXT', 'JSON'].includes(file('format'))) return 'the format is neither TEXT nor JSON';
      return file('format') === 'JSON' && !isAbsent(at(spec, 'source', 'filter'))
        ? 'the JSON format takes no filter'
        : pathProblem('File');
    case 'TensorFlowEvent':
      return file('format') === '' ? pathProblem('Directory') : 'TensorFlowEvent takes no format';
    case 'PrometheusMetric':
      if (!/^\d+$/.test(asText(collectorSourceField(spec, 'httpGet', 'port'))))
        return 'httpGet.port is not a positive number';
      return asText(collectorSourceField(spec, 'httpGet', 'path')).startsWith('/')
        ? undefined
        : 'httpGet.path does not start with /';
    case 'Custom':
      if (isAbsent(at(spec, 'collector', 'customCollector'))) return 'customCollector is missing';
      return isAbsent(at(spec, 'source', 'fileSystemPath'))
        ? undefined
        : pathProblem('File', 'Directory');
    default:
      return `there is no collector kind "${kind}"`;
  }
}

/** Filters are Go's regular expressions, judged by ours with the common differences allowed for. */
function filterProblem(filter: string): string | undefined {
  const syntax = filter.replace(/\\[^1-9]|\[(?:\\.|[^\]\\])*\]/g, 'x');
  if (/\(\?<?[=!]|\\[1-9]/.test(syntax))
    return "Go's regular expressions have no look-around or back-references";
  try {
    new RegExp(
      filter
        .replace(/\(\?P</g, '(?<')
        .replace(/\(\?[imsU-]+\)/g, '')
        .replace(/\(\?[imsU-]+:/g, '(?:'),
    );
  } catch {
    return 'this is not a valid regular expression';
  }
  const secondGroup = ['(', ')', '(', ')'].reduce(
    (from, mark) => (from < 0 ? from : filter.indexOf(mark, from) + 1 || -1),
    0,
  );
  return secondGroup < 0 ? 'a filter needs two groups, for the name and the value' : undefined;
}
