/** Katib's defaults that depend on a template's kind of job. Only inline templates have them. */
import { fillDefaults, isUnset } from '../katib/defaults';
import type { TrialOwner } from '../katib/trial-owner';
import type { Editor } from '../text/edit/editor';
import { type Json, type JsonMap, mapAt, valueAt } from '../text/json';
import { JOB_KINDS } from './job-kinds';

/** Katib chooses the defaults by the job's `kind` alone, and ignores its API group. */
function templateDefaults(trialTemplate: Json | undefined): JsonMap {
  const name = valueAt(trialTemplate, 'trialSpec', 'kind');
  return JOB_KINDS.find((row) => row.kind === name && row.katibDefaults)?.katibDefaults ?? {};
}

/** A field of `trialTemplate`, or its default. */
export function templateField(trialTemplate: Json | undefined, field: string): Json | undefined {
  const given = valueAt(trialTemplate, field);
  return isUnset(given) ? valueAt(templateDefaults(trialTemplate), field) : given;
}

/** The labels by which Katib picks the pods that report metrics. If there are none, it picks every pod. */
export function primaryPodLabelsOf({ resource, optionsPath }: TrialOwner): JsonMap {
  return mapAt(templateField(valueAt(resource.source, ...optionsPath), 'primaryPodLabels'));
}

/** Edits an Experiment as Katib's defaulting webhook would. */
export function fillExperimentDefaults(editor: Editor): void {
  const spec = mapAt(editor.get(['spec']));
  fillDefaults(editor, spec, templateDefaults(spec.trialTemplate));
}
