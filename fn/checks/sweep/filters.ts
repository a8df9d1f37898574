/** Metrics that Katib's file collector never finds, or misreads, with the filters that an Experiment gives it. */
import { finding, type Finding } from '../../findings/finding';
import { filtersOf, isFileCollector } from '../../katib/collector';
import { collectorKindOf, metricNames } from '../../katib/defaults';
import {
  findTruncatedCapture,
  firstGroupMayCapture,
  groupCount,
  syntaxError,
} from '../../katib/go/regexp';
import type { Resource } from '../../krm/resource';
import { valueAt } from '../../text/json';
import { findFilterProblem } from '../admission/collector';
import type { ExperimentRule } from '../experiment-rule';

const FILTERS_PATH = ['spec', 'metricsCollectorSpec', 'source', 'filter', 'metricsFormat'];

/** The names that the collector's default filter can match. */
const DEFAULT_FILTER_NAME = /^[\w|-]+$/;

/** A group that matches any number whole. A finding offers it in place of one that does not. */
const NUMBER_GROUP = String.raw`([+-]?\d*\.?\d+(?:[Ee][+-]?\d+)?)`;

export const metricsThatFiltersMiss: ExperimentRule = function* ({ experiment, spec }) {
  const kind = collectorKindOf(spec.metricsCollectorSpec);
  if (!isFileCollector(kind)) return;
  const written = filtersOf(spec.metricsCollectorSpec);
  // Katib's webhook refuses these, which another check reports.
  if (kind === 'File' && written.some(findFilterProblem)) return;

  // The filters reach the collector as one flag, which it splits at semicolons.
  const flag = written.join(';');
  const filters = flag === '' ? [] : flag.split(';');
  const usableFilters = filters.filter((filter) => groupCount(filter) >= 2);
  const problem = whyFiltersAreUnusable(filters, usableFilters);
  if (problem !== undefined) {
    const isSplit = filters.length > written.length;
    const cause = isSplit ? 'the collector splits filters at semicolons, and then ' : '';
    const place = experiment.place(FILTERS_PATH);
    yield finding('metric-never-matches', place, { problem: cause + problem });
    return;
  }

  // The collector applies no filter to JSON.
  const format = valueAt(spec, 'metricsCollectorSpec', 'source', 'fileSystemPath', 'format');
  const isJson = kind === 'File' && format === 'JSON';
  const names = metricNames(spec.objective);
  if (!isJson) yield* filtersThatCutExponents(experiment, usableFilters, names);

  const isMissed = (name: string) => {
    // The names reach the collector as one flag too, so a semicolon splits a name in two.
    if (name.includes(';')) return true;
    return !isJson && !mayMatchName(usableFilters, name);
  };
  const missedNames = names.filter((name) => name !== '' && isMissed(name));
  if (missedNames.length === 0) return;
  const reason =
    usableFilters.length === 0
      ? 'the default filter matches only names of letters, digits, _, - and |, so it misses'
      : "no filter's first group matches";
  const found = finding('metric-never-matches', experiment.place(['spec', 'objective']), {
    problem: `${reason} ${missedNames.map((name) => `"${name}"`).join(', ')}`,
  });
  // The first name is that of the objective metric. A trial can succeed without the others.
  const missesObjective = missedNames[0] === names[0];
  yield missesObjective ? found : { ...found, severity: 'warning' };
};

function whyFiltersAreUnusable(filters: string[], usableFilters: string[]): string | undefined {
  const error = filters.map(syntaxError).find(Boolean);
  if (error !== undefined) return `Go cannot compile a filter (${error})`;
  if (filters.length > 0 && usableFilters.length === 0) {
    return 'no filter has two groups, for the name and the value';
  }
  return undefined;
}

function mayMatchName(filters: readonly string[], name: string): boolean {
  if (filters.length === 0) return DEFAULT_FILTER_NAME.test(name);
  return filters.some((filter) => firstGroupMayCapture(filter, name));
}

/** Filters that would read a value of 2.5e-05 as 2.5. */
function* filtersThatCutExponents(
  experiment: Resource,
  filters: readonly string[],
  names: readonly string[],
): Iterable<Finding> {
  for (const filter of filters) {
    const cut = findTruncatedCapture(filter, '2.5e-05', NUMBER_GROUP);
    // A filter that does not even take the fraction is meant for a count.
    if (!cut?.taken.startsWith('2.5')) continue;
    if (names.some((name) => firstGroupMayCapture(filter, name))) {
      yield finding('filter-cuts-exponent', experiment.place(FILTERS_PATH), cut);
    }
  }
}
