/** Katib's defaults that depend on a template's kind of job. Only inline templates have them. */
import { fillDefaults, isUnset } from '../katib/defaults';
import type { TrialOwner } from '../katib/trial-owner';
import type { Editor } from '../text/edit/editor';
import { at, type Json, type JsonMap, mapAt } from '../text/json';
import { JOB_KINDS } from './job-kinds';

/** Katib goes by the kind's name alone. */
function templateDefaults(trialTemplate: Json | undefined): JsonMap {
  const name = at(trialTemplate, 'trialSpec', 'kind');
  return JOB_KINDS.find((row) => row.kind === name && row.katibDefaults)?.katibDefaults ?? {};
}

/** A field of `trialTemplate`, or its default. */
export function templateField(trialTemplate: Json | undefined, field: string): Json | undefined {
  const given = at(trialTemplate, field);
  return isUnset(given) ? at(templateDefaults(trialTemplate), field) : given;
}

export function primaryPodLabelsOf({ resource, optionsPath }: TrialOwner): JsonMap {
  return mapAt(templateField(at(resource.source, ...optionsPath), 'primaryPodLabels'));
}

export function fillExperimentDefaults(editor: Editor): void {
  const spec = mapAt(editor.get(['spec']));
  fillDefaults(editor, spec, templateDefaults(spec.trialTemplate));
}
