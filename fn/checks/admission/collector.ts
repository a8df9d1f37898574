import { filtersOf, isStockCollector } from '../../katib/collector';
import { collectorKindOf, collectorSourceField } from '../../katib/defaults';
import { syntaxError } from '../../katib/go/regexp';
import { asText, at, isAbsent, type Json } from '../../text/json';
import { type SpecRule, whyUnlisted } from './rule';

const FIELD = 'metricsCollectorSpec';

/** Judges the collector as written: it still has to run, even once we have told Katib that it is Push. */
export const collector: SpecRule = function* ({ experiment, spec: { [FIELD]: spec }, inventory }) {
  const kind = collectorKindOf(spec);
  // A collector that we add has an image, whatever katib-config says.
  const isLookedUp =
    (isStockCollector(kind) || kind === 'PrometheusMetric') &&
    collectorKindOf(at(inventory.current(experiment), 'spec', FIELD)) === kind;
  const unlisted = isLookedUp && whyUnlisted(inventory, 'metricsCollectors', kind);
  if (unlisted) yield [[FIELD, 'collector', 'kind'], unlisted];
  if (kind === 'Push' || kind === 'StdOut') return;
  const problem = sourceProblem(kind, spec);
  if (problem !== undefined) yield [[FIELD], problem];
  for (const [index, flaw] of filtersOf(spec).map(filterProblem).entries())
    if (flaw !== undefined) yield [[FIELD, 'source', 'filter', 'metricsFormat', index], flaw];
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
    case 'File':
      if (!['TEXT', 'JSON'].includes(file('format'))) return 'the format is neither TEXT nor JSON';
      return file('format') === 'JSON' && !isAbsent(at(spec, 'source', 'filter'))
        ? 'the JSON format takes no filter'
        : pathProblem('File');
    case 'TensorFlowEvent':
      return file('format') === '' ? pathProblem('Directory') : 'TensorFlowEvent takes no format';
    case 'PrometheusMetric':
      // Katib puts its default in place of a plain 0.
      if (!/^(?:0|\+?0*[1-9]\d*)$/.test(asText(at(spec, 'source', 'httpGet', 'port') ?? 0)))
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

/** Katib looks for two pairs of brackets on a line, whatever they mean. */
export function filterProblem(filter: string): string | undefined {
  const error = syntaxError(filter);
  if (error !== undefined) return `Go cannot compile this filter (${error})`;
  return /^[^(\n]*\([^)\n]*\)[^(\n]*\([^)\n]*\)/m.test(filter)
    ? undefined
    : 'a filter needs two groups, for the name and the value';
}
