/** The manual's generated pages. */
import { messagePattern } from '../fn/cli/help';
import { childSchema, knownKeys, schemaAt } from '../fn/config/schema';
import { CATALOGUE } from '../fn/findings/catalogue';
import { ADMISSION_ENTRIES } from '../fn/findings/entries/admission';
import { CHOICE_ENTRIES } from '../fn/findings/entries/choices';
import { CLUSTER_ENTRIES } from '../fn/findings/entries/cluster';
import { COMMAND_ENTRIES } from '../fn/findings/entries/commands';
import { DELIVERY_ENTRIES } from '../fn/findings/entries/delivery';
import { INPUT_ENTRIES } from '../fn/findings/entries/input';
import { KIND_ENTRIES } from '../fn/findings/entries/kinds';
import { MEMORY_ENTRIES } from '../fn/findings/entries/memory';
import { POD_ENTRIES } from '../fn/findings/entries/pods';
import { POLICY_ENTRIES } from '../fn/findings/entries/policy';
import { REPORT_ENTRIES } from '../fn/findings/entries/reports';
import { RUNNABLE_ENTRIES } from '../fn/findings/entries/runnable';
import { SWEEP_ENTRIES } from '../fn/findings/entries/sweep';
import { UNDO_ENTRIES } from '../fn/findings/entries/undo';

const generatedFrom = (source) =>
  `<!-- Generated from ${source}. To refresh: UPDATE_GOLDENS=1 npm test -->`;
const code = (text) => `\`${text}\``;

export function findingsPage() {
  const section = (title, entries) => [
    `## ${title}`,
    ...Object.keys(entries).flatMap((name) => {
      const { severity, why, remedy } = CATALOGUE[name];
      const prose = (text) => text.replace(/\$\{\S+\}/g, code);
      return [
        `### ${name}`,
        `**${severity}**: ${code(messagePattern(name))}`,
        prose(why),
        `Fix: ${prose(remedy)}`,
      ];
    }),
  ];
  return [
    generatedFrom('fn/findings'),
    '# Findings',
    'An **error** means that the function cannot give a right result, so it writes nothing. A **warning** is something that Katib or the cluster would refuse, or that may hang. **Info** says what was chosen or assumed.',
    '`katib-hydrate explain CODE` prints an entry. `findings.suppress` drops warnings and infos by code, and `findings.strict` makes warnings errors.',
    ...section('Admission', ADMISSION_ENTRIES),
    ...section('The search', SWEEP_ENTRIES),
    ...section('Trials that cannot run', RUNNABLE_ENTRIES),
    ...section('Pods', POD_ENTRIES),
    ...section('Commands', COMMAND_ENTRIES),
    ...section('Job kinds and the mesh', KIND_ENTRIES),
    ...section('Reports', REPORT_ENTRIES),
    ...section('The cluster', CLUSTER_ENTRIES),
    ...section('The admission policy', POLICY_ENTRIES),
    ...section('Modes and settings', CHOICE_ENTRIES),
    ...section('Folders and delivery', DELIVERY_ENTRIES),
    ...section('Live Experiments', MEMORY_ENTRIES),
    ...section('Hydrated text', UNDO_ENTRIES),
    ...section('Input and output', INPUT_ENTRIES),
  ]
    .join('\n\n')
    .concat('\n');
}

function rowsOf(schema, path) {
  const free =
    typeof schema.additionalProperties === 'object' ? schema.additionalProperties : undefined;
  const children = [
    ...knownKeys(schema).map((key) => [childSchema(schema, key), path ? `${path}.${key}` : key]),
    ...knownKeys(schema.items).map((key) => [childSchema(schema.items, key), `${path}[].${key}`]),
    ...knownKeys(free).map((key) => [childSchema(free, key), `${path}.IMAGE.${key}`]),
  ];
  const values =
    schema.enum?.map((value) => code(String(value))).join(', ') ??
    [schema.type].flat().join(' or ');
  const isSection = knownKeys(schema).length > 0;
  const given =
    schema.default === undefined || isSection
      ? ''
      : code(typeof schema.default === 'string' ? schema.default : JSON.stringify(schema.default));
  const row = `| ${code(path)} | ${isSection ? '' : values} | ${given} | ${schema.description} |`;
  return [
    ...(path ? [row] : []),
    ...children.flatMap(([child, childPath]) => rowsOf(child, childPath)),
  ];
}

export function configurationPage() {
  return `${generatedFrom('schemas/katib-hydrate.schema.json')}

# Configuration reference

The fields of \`spec\` in a \`KatibHydrate\` object. [Commands](commands.md#giving-a-config) shows the ways to give them, and the annotations for a single object.

| Field | Values | Default | Meaning |
| --- | --- | --- | --- |
${rowsOf(schemaAt(['spec']), '').join('\n')}
`;
}
