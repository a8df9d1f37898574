/** Katib takes a condition to hold only when its GJSON path selects an object, or a list of them. */
import { finding } from '../../findings/finding';
import { groupBy } from '../../text/groups';
import { asText, at, type Json } from '../../text/json';
import { builtInKinds } from '../../workloads/job-kinds';
import type { Rule } from '../admission/rule';

/** The word for success that a path asks for. Each kind of job uses just one of them. */
const SUCCESS_TYPE = /\btype==?"(Complete|Completed|Succeeded)"/;
const QUOTED = /"(?:\\.|[^"\\])*"/g;

/** A literal, or a list of paths. These make values of their own, which may well be objects. */
const MAKES_A_VALUE = /^[[!]|^\{(?!\s*\.)|[.|][[{!](?!@this\])/;
const COMPARES_WITH_SINGLE_QUOTES = /[^!]= *'/;

/** Tried in order, on a path whose strings and queries have been emptied. */
const FLAWS: [RegExp, string][] = [
  [/^(?:\$|\{\s*\.|\.(?!\.))/, 'it is JSONPath, and Katib reads GJSON'],
  [/[=<>]/, 'GJSON compares only inside #(...)'],
  [/^(?!status\b|spec\b|metadata\b)[\w-]+(?:[.|]|$)/, 'it does not start at status'],
  [
    /#\(\)[.|]#\(/,
    'a query without a final # gives one object, which a second query cannot search',
  ],
  [
    /[.|]#$|[.|](?:succeeded|failed|active|phase|state|type|reason|completionTime)$|#(?:\(\)#?)?[.|]status$/,
    'it selects a plain value',
  ],
];

export const conditions: Rule = function* ({ experiment, spec: { trialTemplate } }) {
  const flawIn = (field: string) => flawOf(asText(at(trialTemplate, field)), trialTemplate);
  for (const [problem, fields] of groupBy(['successCondition', 'failureCondition'], flawIn)) {
    if (problem === undefined) continue;
    const place = experiment.place(['spec', 'trialTemplate', fields[0]]);
    const found = finding('condition-never-holds', place, {
      fields: fields.join(' and '),
      problem,
    });
    // In a kind that we do not know, any field of the status may be an object.
    const isKnown = builtInKinds(at(trialTemplate, 'trialSpec')).length > 0;
    yield isKnown ? { ...found, severity: 'error' } : found;
  }
};

function flawOf(path: string, trialTemplate: Json | undefined): string | undefined {
  const withoutStrings = path.replace(QUOTED, '""');
  const outline = withoutQueries(withoutStrings);
  if (outline === undefined) return 'its brackets do not pair up';
  if (!MAKES_A_VALUE.test(outline)) {
    for (const [pattern, flaw] of FLAWS) if (pattern.test(outline)) return flaw;
  }
  if (COMPARES_WITH_SINGLE_QUOTES.test(withoutStrings))
    return "GJSON takes single quotes for part of a string's text";
  return wrongWordForSuccess(path, at(trialTemplate, 'trialSpec'));
}

function wrongWordForSuccess(path: string, trialSpec: Json | undefined): string | undefined {
  const [kind] = builtInKinds(trialSpec);
  const used = SUCCESS_TYPE.exec(asText(kind?.katibDefaults?.successCondition))?.[1];
  const asked = SUCCESS_TYPE.exec(path)?.[1];
  if (!used || !asked || asked === used) return undefined;
  return `a ${asText(at(trialSpec, 'kind'))} ends as ${used}, never as ${asked}`;
}

/**
 * Empties each query, which GJSON spells `#(...)` or `#[...]`, to `#()`. Gives undefined if the
 * brackets do not pair up.
 */
function withoutQueries(path: string): string | undefined {
  let outline = '';
  let depth = 0;
  for (const character of path) {
    const isInQuery = depth > 0;
    if (character === '(' || (character === '[' && (isInQuery || outline.endsWith('#')))) {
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
