/** What Katib's validating webhook refuses in an Experiment's metricsCollectorSpec. */
import { filtersOf, isStockCollector } from '../../katib/collector';
import { collectorKindOf, collectorSourceField } from '../../katib/defaults';
import { syntaxError } from '../../katib/go/regexp';
import { isAbsent, type Json, scalarText, valueAt } from '../../text/json';
import { type SpecRule, whyKatibFindsNoImage } from './rule';

const FIELD = 'metricsCollectorSpec';

/** A positive number, or a plain 0, for which Katib uses its default port. */
const VALID_PORT = /^(?:0|\+?0*[1-9]\d*)$/;

/** Katib's test for two groups: two pairs of parentheses on one line, whatever they mean. */
const TWO_PAIRS_OF_PARENTHESES = /^[^(\n]*\([^)\n]*\)[^(\n]*\([^)\n]*\)/m;

/** Checks the source's collector. It has to run even where hydration tells Katib that the kind is Push. */
export const invalidCollector: SpecRule = function* ({ experiment, spec, inventory }) {
  const collectorSpec = spec[FIELD];
  const kind = collectorKindOf(collectorSpec);

  // Where hydration changes the kind, it adds the collector with an image, whatever katib-config says.
  const hydratedKind = collectorKindOf(valueAt(inventory.current(experiment), 'spec', FIELD));
  const takesImageFromKatibConfig = isStockCollector(kind) || kind === 'PrometheusMetric';
  if (takesImageFromKatibConfig && hydratedKind === kind) {
    const problem = whyKatibFindsNoImage(inventory, 'metricsCollectors', kind);
    if (problem) yield [[FIELD, 'collector', 'kind'], problem];
  }

  if (kind === 'Push' || kind === 'StdOut') return;
  const sourceProblem = findSourceProblem(kind, collectorSpec);
  if (sourceProblem !== undefined) yield [[FIELD], sourceProblem];
  for (const [index, filter] of filtersOf(collectorSpec).entries()) {
    const problem = findFilterProblem(filter);
    if (problem !== undefined) yield [[FIELD, 'source', 'filter', 'metricsFormat', index], problem];
  }
};

/** What is wrong with the place that a collector of this kind reads its metrics from. */
function findSourceProblem(kind: string, collectorSpec: Json | undefined): string | undefined {
  const format = scalarText(collectorSourceField(collectorSpec, 'fileSystemPath', 'format'));
  const has = (...path: string[]) => !isAbsent(valueAt(collectorSpec, ...path));
  switch (kind) {
    case 'File':
      if (format !== 'TEXT' && format !== 'JSON') return 'the format is neither TEXT nor JSON';
      if (format === 'JSON' && has('source', 'filter')) return 'the JSON format takes no filter';
      return findPathProblem(collectorSpec, ['File']);
    case 'TensorFlowEvent':
      if (format !== '') return 'TensorFlowEvent takes no format';
      return findPathProblem(collectorSpec, ['Directory']);
    case 'PrometheusMetric':
      return findHttpGetProblem(collectorSpec);
    case 'Custom':
      if (!has('collector', 'customCollector')) return 'customCollector is missing';
      if (!has('source', 'fileSystemPath')) return undefined;
      return findPathProblem(collectorSpec, ['File', 'Directory']);
    default:
      return `there is no collector kind "${kind}"`;
  }
}

function findPathProblem(
  collectorSpec: Json | undefined,
  allowedKinds: string[],
): string | undefined {
  const path = scalarText(collectorSourceField(collectorSpec, 'fileSystemPath', 'path'));
  const kind = scalarText(collectorSourceField(collectorSpec, 'fileSystemPath', 'kind'));
  if (!path.startsWith('/')) return 'fileSystemPath.path is not absolute';
  if (!allowedKinds.includes(kind)) {
    return `fileSystemPath.kind is not ${allowedKinds.join(' or ')}`;
  }
  return undefined;
}

function findHttpGetProblem(collectorSpec: Json | undefined): string | undefined {
  const port = scalarText(valueAt(collectorSpec, 'source', 'httpGet', 'port') ?? 0);
  const path = scalarText(collectorSourceField(collectorSpec, 'httpGet', 'path'));
  if (!VALID_PORT.test(port)) return 'httpGet.port is not a positive number';
  if (!path.startsWith('/')) return 'httpGet.path does not start with /';
  return undefined;
}

/** Why Katib's webhook refuses a metrics filter, if it does. */
export function findFilterProblem(filter: string): string | undefined {
  const error = syntaxError(filter);
  if (error !== undefined) return `Go cannot compile this filter (${error})`;
  if (!TWO_PAIRS_OF_PARENTHESES.test(filter)) {
    return 'a filter needs two groups, for the name and the value';
  }
  return undefined;
}
