/** Previews as YAML that kubectl, a validator or a policy engine can read. */
import type { Config } from '../config/config';
import { fail, showObject } from '../findings/finding';
import { type Inventory, isUnserved } from '../inventory/inventory';
import { blockDocument } from '../text/edit/fragments';
import { asText, type JsonMap, mapAt, showPath } from '../text/json';
import { doubleQuoted, needsEscapes } from '../text/scalars';
import { type Preview, previewOf } from '.';
import type { Values } from './generator';

export function previewStream(
  inventory: Inventory,
  config: Config,
  given: Values,
  allowEmpty = false,
): string {
  const previews = inventory.experiments
    .filter((experiment) => !isUnserved(experiment))
    .flatMap((experiment) => previewOf(experiment, inventory, config, given) ?? []);
  // A policy engine passes empty input.
  if (previews.length === 0 && !allowEmpty)
    fail('preview-impossible', {}, { problem: 'the input has no Experiment with its template' });
  for (const name of given.keys()) {
    if (!previews.some(({ values }) => values.has(name)))
      fail('preview-impossible', {}, { problem: `no trial uses a search parameter named ${name}` });
  }
  return previews.flatMap(documentsOf).join('---\n');
}

function documentsOf({ experiment, job, pods, values, template, trialName }: Preview): string[] {
  if (typeof job === 'string')
    return fail('preview-impossible', template.resource.place(template.path), { problem: job });
  const assigned = [...values].map(([name, value]) => `${name}=${value}`).join(' ');
  const notes = [
    `A trial of ${showObject(experiment.reference)}${assigned && `, with ${assigned}`}`,
    ...(pods.length === 0
      ? [`The pods of this ${asText(job.kind)} are not known, so nothing is added to them.`]
      : []),
    ...pods.flatMap(({ isRefused, path }) =>
      isRefused ? [`Katib's webhook refuses the pod of ${showPath(path)}.`] : [],
    ),
  ];
  const { namespace } = mapAt(job, 'metadata');
  const apart = pods.flatMap(({ runtimeJob, value }) => {
    if (runtimeJob === undefined) return [];
    const identity = { name: `${trialName}-${runtimeJob}`, ...(namespace && { namespace }) };
    const metadata = { ...identity, ...mapAt(value, 'metadata') };
    const pod = { apiVersion: 'v1', kind: 'Pod', ...value, metadata };
    return documentOf(pod, [`The pod of its job ${runtimeJob}`]);
  });
  return [documentOf(job, notes), ...apart];
}

function documentOf(value: JsonMap, notes: readonly string[]): string {
  const comments = notes.map(
    (note) => `# ${needsEscapes(note) || note.includes('\n') ? doubleQuoted(note) : note}\n`,
  );
  return comments.join('') + blockDocument({ kind: 'new', value });
}
