/** Katib takes a condition to hold only when its GJSON path selects an object, or a list of them. */
import { finding } from '../../findings/finding';
import { groupBy } from '../../text/groups';
import { asText, at, type Json } from '../../text/json';
import { builtInKinds } from '../../workloads/job-kinds';
import type { Rule } from '../admission/rule';

/** Each kind of job says just one of these. */
const SUCCESS_TYPE = /\btype==?"(Complete|Completed|Succeeded)"/;
const QUOTED = /"(?:\\.|[^"\\])*"/g;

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
  const unquoted = path.replace(QUOTED, '""');
  const outline = withoutQueries(unquoted);
  if (outline === undefined) return 'its brackets do not pair up';
  const flaw = FLAWS.find(([pattern]) => pattern.test(outline))?.[1];
  // Literals and lists of paths make values of their own, which may well be objects.
  if (flaw && !/^[[!]|^\{(?!\s*\.)|[.|][[{!](?!@this\])/.test(outline)) return flaw;
  if (/[^!]= *'/.test(unquoted)) return "GJSON takes single quotes for part of a string's text";
  const trialSpec = at(trialTemplate, 'trialSpec');
  const [known] = builtInKinds(trialSpec);
  const usual = SUCCESS_TYPE.exec(asText(known?.katibDefaults?.successCondition))?.[1];
  const asked = SUCCESS_TYPE.exec(path)?.[1];
  return usual && asked && asked !== usual
    ? `a ${asText(at(trialSpec, 'kind'))} ends as ${usual}, never as ${asked}`
    : undefined;
}

/** With nothing between the brackets of each query, in either of GJSON's spellings. */
function withoutQueries(path: string): string | undefined {
  let [outline, depth] = ['', 0];
  for (const character of path) {
    const opens = character === '(' || (character === '[' && (depth > 0 || outline.endsWith('#')));
    const closes = character === ')' || (character === ']' && depth > 0);
    if (opens) outline += depth++ === 0 ? '()' : '';
    else if (closes && --depth < 0) return undefined;
    else if (!closes && depth === 0) outline += character;
  }
  return depth === 0 ? outline : undefined;
}
