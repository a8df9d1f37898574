/**
 * Tells whether a path on one of the user's volumes is a different file in each trial, or one file that
 * all trials share. It differs if the volume, the mount or the path depends on something that does.
 */
import { TRIAL_NAME_DEFINITION } from '../../katib/command/words';
import { KATIB_TRIAL } from '../../katib/labels';
import { metadataReference, PLACEHOLDER } from '../../katib/parameters';
import {
  isAbsent,
  type Json,
  listAt,
  scalarText,
  stringAt,
  valueAt,
  walkJson,
} from '../../text/json';
import type { TrialPod } from '../trial-pods';

/** Whether a value differs between trials, is the same in all, or is only known when the pod runs. */
export type Scope = 'perTrial' | 'shared' | 'unknown';

/** Kubernetes' `$(NAME)`, or the escape `$$`, which is matched so that `$$(NAME)` is no reference. */
const VARIABLE_REFERENCE = /\$\$|\$\(([^()]+)\)/g;
const PER_POD_FIELDS = ['metadata.name', 'metadata.uid'];
const LABEL_OR_ANNOTATION_FIELD = /^metadata\.(labels|annotations)\['(.+)'\]$/;
/** The labels in which controllers name a pod's job. A job is named after its Trial. */
const JOB_NAME_LABEL =
  /(?:^|\/)(?:job-name|jobset-name|controller-uid|workflow|pipelineRun|taskRun|job-key)$/;
/** Argo's and Tekton's references to the name or the uid of a run or a pod. */
const RUN_NAME_REFERENCE = /\b(?:workflow|pod|pipelineRun|taskRun)\.(?:name|uid)\b/;

/** `mount` is the trainer's volume mount that holds `path`. */
export function scopeOfFile(trialPod: TrialPod, mount: Json, path: string): Scope {
  const volume = listAt(trialPod.pod.specFields, 'volumes').find(
    (candidate) => valueAt(candidate, 'name') === valueAt(mount, 'name'),
  );
  const isVolumePerPod = !isAbsent(valueAt(volume, 'emptyDir') ?? valueAt(volume, 'ephemeral'));
  if (isVolumePerPod) return 'perTrial';
  return combineScopes([
    scopeOfPlaceholders([volume ?? null, mount, path], trialPod),
    scopeOfSubPathExpr(scalarText(valueAt(mount, 'subPathExpr')), trialPod),
  ]);
}

/** The scope of a value that is made of several parts. One part that differs is enough to set trials apart. */
function combineScopes(scopes: readonly Scope[]): Scope {
  if (scopes.includes('perTrial')) return 'perTrial';
  return scopes.includes('unknown') ? 'unknown' : 'shared';
}

/** The scope of all that Katib and the job's operator fill in, anywhere inside a value. */
function scopeOfPlaceholders(value: Json, trialPod: TrialPod): Scope {
  const { operatorReferences: operatorReference } = trialPod.trial.kind;
  const scopes: Scope[] = [];
  for (const [, node] of walkJson(value)) {
    const text = scalarText(node);
    for (const [, name] of text.matchAll(PLACEHOLDER)) {
      scopes.push(scopeOfTrialParameter(name, trialPod));
    }
    if (!operatorReference) continue;
    for (const reference of text.match(operatorReference) ?? []) {
      scopes.push(RUN_NAME_REFERENCE.test(reference) ? 'perTrial' : 'unknown');
    }
  }
  return combineScopes(scopes);
}

/** A search parameter differs from trial to trial. Of the job's metadata, only the name does. */
function scopeOfTrialParameter(name: string | undefined, { owners }: TrialPod): Scope {
  const isConstant = owners
    .flatMap(({ resource }) => listAt(resource.source, 'spec', 'trialTemplate', 'trialParameters'))
    .filter((parameter) => valueAt(parameter, 'name') === name)
    .map((parameter) => metadataReference(scalarText(valueAt(parameter, 'reference'))))
    .some((reference) => reference !== undefined && reference.field !== 'Name');
  return isConstant ? 'shared' : 'perTrial';
}

function scopeOfSubPathExpr(expression: string, trialPod: TrialPod): Scope {
  const scopesByVariable = findVariableScopes(trialPod);
  // A variable that is not in `env` comes from `envFrom`, or else from an operator or a webhook.
  const envFrom = listAt(trialPod.trainer?.fields, 'envFrom');
  const scopeOfOthers = envFrom.length > 0 ? scopeOfPlaceholders(envFrom, trialPod) : 'unknown';
  const names = listReferencedVariables(expression);
  return combineScopes(names.map((name) => scopesByVariable.get(name) ?? scopeOfOthers));
}

/** A variable's value can refer only to the variables before it. Katib appends its own at the end. */
function findVariableScopes(trialPod: TrialPod): Map<string, Scope> {
  const scopesByVariable = new Map<string, Scope>();
  for (const variable of [...(trialPod.trainer?.env ?? []), TRIAL_NAME_DEFINITION]) {
    const referenced = listReferencedVariables(scalarText(valueAt(variable, 'value')));
    const scopes = referenced.flatMap((name) => scopesByVariable.get(name) ?? []);
    scopes.push(scopeOfPlaceholders(variable, trialPod));
    const fieldPath = stringAt(variable, 'valueFrom', 'fieldRef', 'fieldPath');
    if (fieldPath !== undefined) scopes.push(scopeOfPodField(fieldPath, trialPod));
    scopesByVariable.set(scalarText(valueAt(variable, 'name')), combineScopes(scopes));
  }
  return scopesByVariable;
}

function listReferencedVariables(text: string): string[] {
  return [...text.matchAll(VARIABLE_REFERENCE)].flatMap(([, name]) => name ?? []);
}

/** `fieldPath` is that of a variable's `fieldRef`. */
function scopeOfPodField(fieldPath: string, trialPod: TrialPod): Scope {
  if (PER_POD_FIELDS.includes(fieldPath)) return 'perTrial';
  // Pods that run together have different addresses, but a later pod may get an earlier one's.
  if (fieldPath.startsWith('status.podIP')) return 'unknown';
  const [, section, key] = LABEL_OR_ANNOTATION_FIELD.exec(fieldPath) ?? [];
  if (key === undefined) return 'shared';
  if (key === KATIB_TRIAL || JOB_NAME_LABEL.test(key)) return 'perTrial';
  const { labels, annotations } = trialPod.pod;
  const value = valueAt(section === 'labels' ? labels : annotations, key);
  return scopeOfPlaceholders(value ?? null, trialPod);
}
