/** Whether a file on one of the user's volumes is another file in each trial. */
import { TRIAL_NAME_DEFINITION } from '../../katib/command/words';
import { KATIB_TRIAL } from '../../katib/labels';
import { metadataReference, PLACEHOLDER } from '../../katib/parameters';
import { asText, at, isAbsent, type Json, listAt, nodesIn, stringAt } from '../../text/json';
import type { PlacedPod } from '../trial-pods';

export type Scope = 'own' | 'unsure' | 'shared';

const VARIABLE = /\$\$|\$\(([^()]+)\)/g;
const OWN_FIELDS = ['metadata.name', 'metadata.uid'];
const OF_METADATA = /^metadata\.(labels|annotations)\['(.+)'\]$/;
/** The labels in which controllers name a pod's job, which is named after its Trial. */
const NAMES_JOB =
  /(?:^|\/)(?:job-name|jobset-name|controller-uid|workflow|pipelineRun|taskRun|job-key)$/;
/** Argo's and Tekton's references to the same. */
const NAMES_RUN = /\b(?:workflow|pod|pipelineRun|taskRun)\.(?:name|uid)\b/;

export function scopeOfFile(placed: PlacedPod, mount: Json, path: string): Scope {
  const volume = listAt(placed.pod.specFields, 'volumes').find(
    (candidate) => at(candidate, 'name') === at(mount, 'name'),
  );
  if (!isAbsent(at(volume, 'emptyDir') ?? at(volume, 'ephemeral'))) return 'own';
  const expression = asText(at(mount, 'subPathExpr'));
  return narrowest([
    scopeOfValue([volume ?? null, mount, path], placed),
    scopeOfVariables(expression, variableScopes(placed), placed),
  ]);
}

/** One part that differs is enough to set two paths apart. */
function narrowest(scopes: readonly Scope[]): Scope {
  if (scopes.includes('own')) return 'own';
  return scopes.includes('unsure') ? 'unsure' : 'shared';
}

/** By what Katib and the job's operator fill in. */
function scopeOfValue(value: Json, placed: PlacedPod): Scope {
  const { references } = placed.trial.kind;
  const scopes = [...nodesIn(value)].flatMap(([, node]) => {
    const text = asText(node);
    const parameters = Array.from(text.matchAll(PLACEHOLDER), ([, name]) => name);
    const ofOperator = references ? (text.match(references) ?? []) : [];
    return [
      ...parameters.map((name) => scopeOfParameter(name, placed)),
      ...ofOperator.map((reference): Scope => (NAMES_RUN.test(reference) ? 'own' : 'unsure')),
    ];
  });
  return narrowest(scopes);
}

/** Of the job's metadata, only its name differs from trial to trial. */
function scopeOfParameter(name: string | undefined, { owners }: PlacedPod): Scope {
  const isConstant = owners
    .flatMap(({ resource }) => listAt(resource.source, 'spec', 'trialTemplate', 'trialParameters'))
    .filter((parameter) => at(parameter, 'name') === name)
    .map((parameter) => metadataReference(asText(at(parameter, 'reference'))))
    .some((reference) => reference !== undefined && reference.field !== 'Name');
  return isConstant ? 'shared' : 'own';
}

/** A variable's value sees only the variables before it, and Katib's comes last. */
function variableScopes(placed: PlacedPod): Map<string, Scope> {
  const scopes = new Map<string, Scope>();
  for (const variable of [...(placed.trainer?.env ?? []), TRIAL_NAME_DEFINITION]) {
    const value = asText(at(variable, 'value'));
    const known = namesIn(value).flatMap((name) => scopes.get(name) ?? []);
    const field = stringAt(variable, 'valueFrom', 'fieldRef', 'fieldPath');
    const ofField = field === undefined ? [] : [scopeOfField(field, placed)];
    const scope = narrowest([scopeOfValue(variable, placed), ...known, ...ofField]);
    scopes.set(asText(at(variable, 'name')), scope);
  }
  return scopes;
}

function scopeOfVariables(text: string, scopes: Map<string, Scope>, placed: PlacedPod): Scope {
  // One that the container does not define is from `envFrom`, or else from an operator or a webhook.
  const sources = listAt(placed.trainer?.fields, 'envFrom');
  const ofUndefined = sources.length > 0 ? scopeOfValue(sources, placed) : 'unsure';
  return narrowest(namesIn(text).map((name) => scopes.get(name) ?? ofUndefined));
}

function namesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);
}

function scopeOfField(field: string, placed: PlacedPod): Scope {
  if (OWN_FIELDS.includes(field)) return 'own';
  // Pods that run together differ in this, but a later one may get it again.
  if (field.startsWith('status.podIP')) return 'unsure';
  const [, part, key] = OF_METADATA.exec(field) ?? [];
  if (key === undefined) return 'shared';
  if (key === KATIB_TRIAL || NAMES_JOB.test(key)) return 'own';
  const { labels, annotations } = placed.pod;
  return scopeOfValue(at(part === 'labels' ? labels : annotations, key) ?? null, placed);
}
