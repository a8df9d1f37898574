/** The manual's generated pages. */
import { messagePattern } from '../fn/cli/help';
import { childSchema, knownKeys, schemaAt } from '../fn/config/schema';
import { CATALOGUE, describeOtherSeverities, severitiesOf } from '../fn/findings/catalogue';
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
/** Markdown needs a longer fence around text that has backticks of its own. */
const codeSpan = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : code(text));

export function findingsPage() {
  const section = (title, entries) => [
    `## ${title}`,
    ...Object.keys(entries).flatMap((name) => {
      const { why, remedy } = CATALOGUE[name];
      const severities = severitiesOf(name).map((severity) => `**${severity}**`);
      const prose = (text) => text.replace(/\$\{\S+\}/g, code);
      return [
        `### ${name}`,
        `${severities.join(' or ')}: ${codeSpan(messagePattern(name))}`,
        prose(why),
        ...describeOtherSeverities(name),
        `Fix: ${prose(remedy)}`,
      ];
    }),
  ];
  return [
    generatedFrom('fn/findings'),
    '# Findings',
    'A finding has a code, a severity, a message and a fix. `katib-hydrate explain CODE` prints the entry for one code.',
    [
      '| Severity | Meaning | Effect |',
      '| --- | --- | --- |',
      '| **error** | katib-hydrate cannot give a result that works. | Nothing is written, and the command fails. |',
      '| **warning** | Katib or the cluster would refuse something, or trials may hang or fail. | `check` fails. The other commands print the warning and succeed. |',
      '| **info** | Something was chosen or assumed. | `check` prints it and succeeds. |',
    ].join('\n'),
    'Some codes have more than one severity. An entry names the usual one first, and says when each other one applies.',
    'An Experiment _may already be running_ if you have not edited it since it was hydrated or applied, as far as the input, `--keep`, a lock file or the folder of `-o` shows. A problem with its trials is then a warning, because an error would hold back everything else in the render. See [Live Experiments](live-experiments.md).',
    '`findings.suppress` hides warnings and infos by their code. A finding that is an error is shown even if its code is suppressed. `findings.strict` makes warnings errors, except for warnings about the trials of an Experiment that may already be running and is left as it is.',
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

/** The fields directly under a setting, each with its schema and its dotted path. */
function fieldsOf(schema, path) {
  const anyKey =
    typeof schema.additionalProperties === 'object' ? schema.additionalProperties : undefined;
  const under = (parent, prefix) =>
    knownKeys(parent).map((key) => ({ schema: childSchema(parent, key), path: prefix + key }));
  return [
    ...under(schema, path ? `${path}.` : ''),
    ...under(schema.items, `${path}[].`),
    ...under(anyKey, `${path}.IMAGE.`),
  ];
}

/** The values that a setting takes, and its default. A setting that only groups others has neither. */
function valuesOf(schema) {
  if (knownKeys(schema).length > 0) return undefined;
  const values =
    schema.enum?.map((value) => code(String(value))).join(', ') ??
    [schema.type].flat().join(' or ');
  if (schema.default === undefined) return values;
  const given =
    typeof schema.default === 'string' ? schema.default : JSON.stringify(schema.default);
  return `${values}; default ${code(given)}`;
}

/** A list item for each field under a setting, with the deeper fields nested in it. */
function listItemsOf(parent, indent = '') {
  return fieldsOf(parent.schema, parent.path).flatMap((field) => {
    const values = valuesOf(field.schema);
    const name = `**${code(field.path)}**${values ? ` (${values})` : ''}`;
    return [
      `${indent}- ${name}: ${field.schema.description}`,
      ...listItemsOf(field, `${indent}  `),
    ];
  });
}

function sectionOf(setting) {
  const values = valuesOf(setting.schema);
  return [
    `## ${setting.path}`,
    setting.schema.description,
    values && `Values: ${values}.`,
    listItemsOf(setting).join('\n'),
  ].filter(Boolean);
}

export function configurationPage() {
  return [
    generatedFrom('schemas/katib-hydrate.schema.json'),
    '# Configuration reference',
    'This page lists every setting of katib-hydrate. The settings go under `spec` in a `KatibHydrate` object, and all of them are optional. [Commands](commands.md#giving-a-config) shows how to pass that object, and how to change a setting for a single Experiment.',
    "To _hydrate_ an Experiment is to rewrite its trial template so that its pods work in an Istio mesh, and a _render_ is one run that does so. The _input_ is the manifests that a render reads and prints. The [_context_](commands.md#context) is further objects that it only reads, such as Katib's ConfigMap katib-config. A _native sidecar_ is an init container that runs beside a pod's other containers.",
    ...fieldsOf(schemaAt(['spec']), '').flatMap(sectionOf),
  ]
    .join('\n\n')
    .concat('\n');
}
