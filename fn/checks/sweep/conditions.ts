/**
 * A successCondition or failureCondition that can never hold. Each is a GJSON path into the trial's job,
 * and Katib takes it to hold only when the path selects an object, or a list of objects.
 */
import { finding } from '../../findings/finding';
import { groupBy } from '../../text/groups';
import { type Json, scalarText, valueAt } from '../../text/json';
import { builtInKinds } from '../../workloads/job-kinds';
import type { ExperimentRule } from '../experiment-rule';

/** Captures the type of condition that a path takes for success. Each kind of job uses just one of these. */
const SUCCESS_TYPE = /\btype==?"(Complete|Completed|Succeeded)"/;
const QUOTED_STRING = /"(?:\\.|[^"\\])*"/g;
const COMPARES_WITH_SINGLE_QUOTES = /[^!]= *'/;

/** A GJSON literal (`!...`) or multipath (`[...]`, `{...}`). It builds a new value, which may well be an object. */
const BUILDS_A_VALUE = /^[[!]|^\{(?!\s*\.)|[.|][[{!](?!@this\])/;

/** These are tried in order on a path's outline, in which each string is `""` and each query is `#()`. */
const MISTAKES = [
  // $.status, {.status} or .status
  { pattern: /^(?:\$|\{\s*\.|\.(?!\.))/, problem: 'it is JSONPath, and Katib reads GJSON' },
  // status.succeeded == 1
  { pattern: /[=<>]/, problem: 'GJSON compares only inside #(...)' },
  // conditions.#()
  {
    pattern: /^(?!status\b|spec\b|metadata\b)[\w-]+(?:[.|]|$)/,
    problem: 'it does not start at status',
  },
  // status.conditions.#()|#()
  {
    pattern: /#\(\)[.|]#\(/,
    problem: 'a query without a final # gives one object, which a second query cannot search',
  },
  // status.conditions.#, which is a count
  { pattern: /[.|]#$/, problem: 'it selects a plain value' },
  // status.succeeded
  {
    pattern: /[.|](?:succeeded|failed|active|phase|state|type|reason|completionTime)$/,
    problem: 'it selects a plain value',
  },
  // status.conditions.#().status
  { pattern: /#(?:\(\)#?)?[.|]status$/, problem: 'it selects a plain value' },
];

export const conditionsThatNeverHold: ExperimentRule = function* ({ experiment, spec }) {
  const trialSpec = valueAt(spec, 'trialTemplate', 'trialSpec');
  // Two conditions with the same problem share one finding.
  const fieldsByProblem = groupBy(['successCondition', 'failureCondition'], (field) =>
    whyNeverHolds(scalarText(valueAt(spec, 'trialTemplate', field)), trialSpec),
  );
  for (const [problem, fields] of fieldsByProblem) {
    if (problem === undefined) continue;
    const place = experiment.place(['spec', 'trialTemplate', fields[0]]);
    const found = finding('condition-never-holds', place, {
      fields: fields.join(' and '),
      problem,
    });
    // In a kind of job that is not built in, any field of the status may be an object.
    const isBuiltInKind = builtInKinds(trialSpec).length > 0;
    yield isBuiltInKind ? { ...found, severity: 'error' } : found;
  }
};

function whyNeverHolds(path: string, trialSpec: Json | undefined): string | undefined {
  const withoutStrings = path.replace(QUOTED_STRING, '""');
  const outline = withoutQueries(withoutStrings);
  if (outline === undefined) return 'its brackets do not pair up';
  if (!BUILDS_A_VALUE.test(outline)) {
    const mistake = MISTAKES.find(({ pattern }) => pattern.test(outline));
    if (mistake) return mistake.problem;
  }
  if (COMPARES_WITH_SINGLE_QUOTES.test(withoutStrings)) {
    return "GJSON takes single quotes for part of a string's text";
  }
  return describeWrongSuccessType(path, trialSpec);
}

/** Katib's default successCondition for a kind of job shows which type of condition that kind really sets. */
function describeWrongSuccessType(path: string, trialSpec: Json | undefined): string | undefined {
  const [kind] = builtInKinds(trialSpec);
  const actualType = SUCCESS_TYPE.exec(scalarText(kind?.katibDefaults?.successCondition))?.[1];
  const askedType = SUCCESS_TYPE.exec(path)?.[1];
  if (!actualType || !askedType || askedType === actualType) return undefined;
  return `a ${scalarText(valueAt(trialSpec, 'kind'))} ends as ${actualType}, never as ${askedType}`;
}

/**
 * Empties each query, which GJSON writes as `#(...)` or `#[...]`, to `#()`. Gives undefined if the
 * brackets do not pair up.
 */
function withoutQueries(path: string): string | undefined {
  let outline = '';
  let depth = 0;
  for (const character of path) {
    const isInQuery = depth > 0;
    // A square bracket belongs to a query only inside one, or right after a #.
    const isQueryBracket = character === '[' && (isInQuery || outline.endsWith('#'));
    if (character === '(' || isQueryBracket) {
      if (!isInQuery) outline += '()';
      depth++;
    } else if (character === ')' || (character === ']' && isInQuery)) {
      if (!isInQuery) return undefined;
      depth--;
    } else if (!isInQuery) {
      outline += character;
    }
  }
  return depth === 0 ? outline : undefined;
}
