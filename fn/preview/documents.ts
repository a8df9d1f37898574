/** Formats previews as YAML that kubectl, a validator or a policy engine can read. */
import type { Config } from '../config/config';
import { fail, formatObject } from '../findings/finding';
import { hasUnservedVersion, type Inventory } from '../inventory/inventory';
import { formatBlockDocument } from '../text/edit/fragments';
import { formatFieldPath, type JsonMap, mapAt, scalarText } from '../text/json';
import { doubleQuoted, needsEscapes } from '../text/scalars';
import { buildPreview, type Preview } from '.';
import type { ParameterValues } from './generator';

/** One trial of each Experiment, as a YAML stream. `givenValues` are the user's choice of search parameters. */
export function formatPreviews(
  inventory: Inventory,
  config: Config,
  givenValues: ParameterValues,
  allowEmpty = false,
): string {
  const previews = inventory.experiments
    .filter((experiment) => !hasUnservedVersion(experiment))
    .flatMap((experiment) => buildPreview(experiment, inventory, config, givenValues) ?? []);
  // A policy engine accepts empty input, so an empty preview would look like a pass.
  if (previews.length === 0 && !allowEmpty) {
    fail('preview-impossible', {}, { problem: 'the input has no Experiment with its template' });
  }
  for (const name of givenValues.keys()) {
    if (!previews.some(({ values }) => values.has(name))) {
      fail('preview-impossible', {}, { problem: `no trial uses a search parameter named ${name}` });
    }
  }
  return previews.flatMap(formatPreview).join('---\n');
}

/** The document of the job, followed by a document for each pod that comes from a training runtime. */
function formatPreview({ experiment, job, pods, values, template, trialName }: Preview): string[] {
  if (typeof job === 'string') {
    return fail('preview-impossible', template.resource.place(template.path), { problem: job });
  }

  const assigned = [...values].map(([name, value]) => `${name}=${value}`).join(' ');
  const withValues = assigned === '' ? '' : `, with ${assigned}`;
  const comments = [`A trial of ${formatObject(experiment.reference)}${withValues}`];
  if (pods.length === 0) {
    comments.push(
      `The pods of this ${scalarText(job.kind)} are not known, so nothing is added to them.`,
    );
  }
  for (const { isRefused, path } of pods) {
    if (isRefused) comments.push(`Katib's webhook refuses the pod of ${formatFieldPath(path)}.`);
  }

  const documents = [formatDocument(job, comments)];
  const { namespace } = mapAt(job, 'metadata');
  for (const { runtimeJob, value } of pods) {
    if (runtimeJob === undefined) continue;
    const identity = { name: `${trialName}-${runtimeJob}`, ...(namespace && { namespace }) };
    const metadata = { ...identity, ...mapAt(value, 'metadata') };
    const pod = { apiVersion: 'v1', kind: 'Pod', ...value, metadata };
    documents.push(formatDocument(pod, [`The pod of its job ${runtimeJob}`]));
  }
  return documents;
}

function formatDocument(value: JsonMap, comments: readonly string[]): string {
  return comments.map(formatComment).join('') + formatBlockDocument({ kind: 'new', value });
}

/** Text that would not stay on one printable line is quoted, so that it cannot end the comment. */
function formatComment(text: string): string {
  const needsQuotes = needsEscapes(text) || text.includes('\n');
  return `# ${needsQuotes ? doubleQuoted(text) : text}\n`;
}
