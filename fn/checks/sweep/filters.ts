/** Metrics that the file collector can never find in text, or misreads. */
import { finding } from '../../findings/finding';
import { filtersOf, isFileCollector } from '../../katib/collector';
import { collectorKindOf, metricNames } from '../../katib/defaults';
import { cutShort, groupCount, mayCapture, syntaxError } from '../../katib/go/regexp';
import { at, type Path } from '../../text/json';
import { filterProblem } from '../admission/collector';
import type { Rule } from '../admission/rule';

const FILTERS = ['metricsCollectorSpec', 'source', 'filter', 'metricsFormat'];
/** What the first group of the default filter takes. */
const PLAIN_NAME = /^[\w|-]+$/;

const NUMBER = String.raw`([+-]?\d*\.?\d+(?:[Ee][+-]?\d+)?)`;

export const filters: Rule = function* ({ experiment, spec }) {
  const kind = collectorKindOf(spec.metricsCollectorSpec);
  if (!isFileCollector(kind)) return;
  const missed = (problem: string, path: Path) =>
    finding('metric-never-matches', experiment.place(['spec', ...path]), { problem });
  const written = filtersOf(spec.metricsCollectorSpec);
  // Admission has said so already.
  if (kind === 'File' && written.some(filterProblem)) return;

  // Names and filters each reach the collector as one flag, which it splits at semicolons.
  const flag = written.join(';');
  const patterns = flag === '' ? [] : flag.split(';');
  const isSplit = patterns.length > written.length;
  const cause = isSplit ? 'the collector splits filters at semicolons, and then ' : '';
  const error = patterns.map(syntaxError).find(Boolean);
  const usable = patterns.filter((pattern) => groupCount(pattern) >= 2);
  if (error !== undefined) yield missed(`${cause}Go cannot compile a filter (${error})`, FILTERS);
  else if (patterns.length > 0 && usable.length === 0)
    yield missed(`${cause}no filter has two groups, for the name and the value`, FILTERS);
  else {
    const format = at(spec, 'metricsCollectorSpec', 'source', 'fileSystemPath', 'format');
    const isJson = kind === 'File' && format === 'JSON';
    const names = metricNames(spec.objective);
    // The collector applies no filter to JSON.
    const applied = isJson ? [] : usable;
    for (const pattern of applied) {
      const cut = cutShort(pattern, '2.5e-05', NUMBER);
      // One that takes no fraction is for a count.
      if (cut?.taken.startsWith('2.5') && names.some((name) => mayCapture(pattern, name)))
        yield finding('filter-cuts-exponent', experiment.place(['spec', ...FILTERS]), cut);
    }
    const isFound = (name: string) =>
      isJson ||
      (usable.length === 0
        ? PLAIN_NAME.test(name)
        : usable.some((pattern) => mayCapture(pattern, name)));
    const lost = names.filter((name) => name && (name.includes(';') || !isFound(name)));
    if (lost.length === 0) return;
    const why =
      usable.length === 0
        ? 'the default filter takes only letters, digits, _ - and | for a name, and not'
        : "no filter's first group takes";
    const found = missed(`${why} ${lost.map((name) => `"${name}"`).join(', ')}`, ['objective']);
    yield lost[0] === names[0] ? found : { ...found, severity: 'warning' };
  }
};
