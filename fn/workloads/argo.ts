/** The pods of a Workflow, as Argo 4.0 makes them: one for each step. */
import type { StrictReader } from '../krm/strict-reader';
import { embeddedMap } from '../text/embedded';
import {
  asText,
  at,
  isAbsent,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  nodesIn,
  type Path,
} from '../text/json';
import { policyOf } from './controllers';
import { lastOfEachName, merged, withRawPatch } from './merge';
import type { ContainerPlace, Pod } from './pod';
import { layered, type PodFinder } from './pod-finders';
import { stepPod } from './step-pod';

export const ARGO_REFERENCES = /\{\{.*?\}\}/g;

const CALLS = ['templateRef', 'workflowTemplateRef', 'inline'];
/** The fields of a pod's spec that a template has under the same names, or else takes from the Workflow. */
const SHARED_FIELDS = ['securityContext', 'serviceAccountName', 'hostNetwork', 'initContainers'];

export const workflowPods: PodFinder = ({ reader, path: job }) => {
  const spec = reader.map([...job, 'spec']);
  const defaults = mapAt(spec, 'templateDefaults');
  const common = [...job, 'spec', 'podMetadata'];
  const steps = reader.matching(job, 'spec.templates[]');
  // Steps run one after another, or side by side in silence, unless one stays up to serve the rest.
  const isPeer = steps.some((path) => reader.map(path).daemon === true);

  const podOf = (path: Path, metadata: Path, template: JsonMap, own: ContainerPlace[]): Pod => {
    const patches = [spec.podSpecPatch, template.podSpecPatch].map(patchIn);
    const containers = own.map((place) => ({ ...place, patches: patchesOf(place.name, patches) }));
    // Argo stops a pod's other containers itself, so they are no helpers that we have to mind.
    const patched = patches.reduce(withRawPatch, specOf(spec, template));
    const specFields = withRawPatch(patched, { containers: null });
    const pod = stepPod(metadata, containers, ['workflows.argoproj.io/*']);
    return {
      ...pod,
      ...layered([reader.map(common), template.metadata, reader.map(metadata)]),
      path,
      specFields,
      hasOperatorCommand: pod.hasOperatorCommand || containers.some(hasPatchedCommand),
      restartPolicy: policyOf(specFields.restartPolicy),
      isPeer,
    };
  };

  const written = steps.flatMap((path) => {
    const containers = containersAt(reader, path, defaults);
    const step = reader.map(path);
    const makesPod = containers.length > 0 || !isAbsent(step.resource ?? step.data);
    if (!makesPod) return [];
    return podOf(path, [...path, 'metadata'], merged([defaults, step]), containers);
  });
  const hasUnwritten = written.length === 0 || callsOthers(spec);
  return hasUnwritten ? [podOf(common, common, defaults, []), ...written] : written;
};

function callsOthers(spec: JsonMap): boolean {
  return [...nodesIn(spec)].some(([, value]) => CALLS.some((field) => isMap(at(value, field))));
}

function containersAt(reader: StrictReader, step: Path, defaults: JsonMap): ContainerPlace[] {
  const main = ['container', 'script'].flatMap((field) =>
    reader
      .matching(step, field)
      .map((path) => ({ name: 'main', path, base: mapAt(defaults, field) })),
  );
  const ofSet = merged([defaults.containerSet, reader.map([...step, 'containerSet'])]);
  const members = reader.matching(step, 'containerSet.containers[]').map((path) => ({
    name: asText(reader.map(path).name),
    path,
    base: { volumeMounts: listAt(ofSet, 'volumeMounts') },
  }));
  return [...main, ...members];
}

/** A pod's spec before any podSpecPatch. */
function specOf(workflow: JsonMap, template: JsonMap): JsonMap {
  const shared = SHARED_FIELDS.flatMap((field) => {
    const value = template[field] ?? workflow[field];
    return isAbsent(value) ? [] : [[field, value] as const];
  });
  // Each Workflow gets claims of its own from these, as each pod does from an ephemeral volume.
  const claims = listAt(workflow, 'volumeClaimTemplates').map((claim) => ({
    name: asText(at(claim, 'metadata', 'name')),
    ephemeral: { volumeClaimTemplate: claim },
  }));
  const volumes = lastOfEachName(claims, listAt(workflow, 'volumes'), listAt(template, 'volumes'));
  return { ...Object.fromEntries(shared), volumes };
}

/** A reference without quotes need not parse before it is filled in. A patch that is all reference shows nothing. */
function patchIn(field: Json | undefined): JsonMap {
  const text = asText(field);
  if (text === '') return {};
  const filled = text.replace(ARGO_REFERENCES, 'late').replace(/\$+\{.*?\}/g, 'late');
  return embeddedMap(filled) ? (embeddedMap(text) ?? embeddedMap(filled) ?? {}) : {};
}

function patchesOf(name: string, patches: readonly JsonMap[]): JsonMap[] {
  return patches
    .flatMap((patch) => listAt(patch, 'containers').filter(isMap))
    .filter((container) => container.name === name);
}

/** The patch comes last, so it would take the place of a wrapper, or of the arguments that one expects. */
function hasPatchedCommand({ patches = [] }: ContainerPlace): boolean {
  return patches.some(({ command, args }) => command !== undefined || args !== undefined);
}
