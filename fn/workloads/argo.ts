/**
 * The pods of a Workflow, as Argo 4.0 makes them: one for each step. In this file, a template is an
 * item of the Workflow's `spec.templates`, which defines a step.
 */
import type { StrictReader } from '../krm/strict-reader';
import { embeddedMap } from '../text/embedded';
import {
  isAbsent,
  isMap,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  scalarText,
  valueAt,
  walkJson,
} from '../text/json';
import { toRestartPolicy } from './controllers';
import { applyRawPatch, lastOfEachName, mergeLayers } from './merge';
import type { ContainerPlace, Pod } from './pod';
import type { PodFinder } from './job-kind-fields';
import { mergeMetadata } from './pod-finders';
import { stepPodFields } from './step-pod';

/** The references that Argo fills in, such as `{{inputs.parameters.rate}}`. */
export const ARGO_REFERENCES = /\{\{.*?\}\}/g;

/** The fields by which a Workflow runs a template that is not in its `spec.templates`. */
const OTHER_TEMPLATE_FIELDS = ['templateRef', 'workflowTemplateRef', 'inline'];
/** The fields of a pod's spec that Argo copies from the template, or else from the Workflow's spec. */
const COPIED_FIELDS = ['securityContext', 'serviceAccountName', 'hostNetwork', 'initContainers'];

export const findWorkflowPods: PodFinder = ({ reader, path: jobPath }) => {
  const spec = reader.map([...jobPath, 'spec']);
  const defaults = mapAt(spec, 'templateDefaults');
  const podMetadataPath = [...jobPath, 'spec', 'podMetadata'];
  const templatePaths = reader.findPaths(jobPath, 'spec.templates[]');
  // Steps do not talk to each other, even in parallel, unless one is a daemon that serves the rest.
  const isPeer = templatePaths.some((path) => reader.map(path).daemon === true);

  const buildPod = (
    path: Path,
    metadataPath: Path,
    template: JsonMap,
    unpatchedContainers: ContainerPlace[],
  ): Pod => {
    const patches = [spec.podSpecPatch, template.podSpecPatch].map(parsePodSpecPatch);
    const containers = unpatchedContainers.map((container) => ({
      ...container,
      patches: findContainerPatches(container.name, patches),
    }));
    const patchedSpec = patches.reduce(applyRawPatch, buildPodSpec(spec, template));
    // Argo itself stops a pod's other containers, so they cannot keep the pod running and are left out.
    const specFields = applyRawPatch(patchedSpec, { containers: null });
    const step = stepPodFields(metadataPath, containers, ['workflows.argoproj.io/*']);
    return {
      ...step,
      ...mergeMetadata([reader.map(podMetadataPath), template.metadata, reader.map(metadataPath)]),
      path,
      specFields,
      hasOperatorCommand: step.hasOperatorCommand || containers.some(hasPatchedCommand),
      restartPolicy: toRestartPolicy(specFields.restartPolicy),
      isPeer,
    };
  };

  const pods = templatePaths.flatMap((path) => {
    const containers = findContainers(reader, path, defaults);
    const template = reader.map(path);
    const makesPod = containers.length > 0 || !isAbsent(template.resource ?? template.data);
    if (!makesPod) return [];
    return buildPod(path, [...path, 'metadata'], mergeLayers([defaults, template]), containers);
  });
  if (pods.length > 0 && !runsOtherTemplates(spec)) return pods;
  // One pod without containers stands for all the steps that are defined elsewhere.
  return [buildPod(podMetadataPath, podMetadataPath, defaults, []), ...pods];
};

function runsOtherTemplates(spec: JsonMap): boolean {
  return [...walkJson(spec)].some(([, value]) =>
    OTHER_TEMPLATE_FIELDS.some((field) => isMap(valueAt(value, field))),
  );
}

/** Argo names a template's `container` or `script` `main`. Those of a `containerSet` keep their names, and share its mounts. */
function findContainers(
  reader: StrictReader,
  templatePath: Path,
  defaults: JsonMap,
): ContainerPlace[] {
  const main = ['container', 'script'].flatMap((field) =>
    reader
      .findPaths(templatePath, field)
      .map((path) => ({ name: 'main', path, base: mapAt(defaults, field) })),
  );
  const containerSet = mergeLayers([
    defaults.containerSet,
    reader.map([...templatePath, 'containerSet']),
  ]);
  const members = reader.findPaths(templatePath, 'containerSet.containers[]').map((path) => ({
    name: scalarText(reader.map(path).name),
    path,
    base: { volumeMounts: listAt(containerSet, 'volumeMounts') },
  }));
  return [...main, ...members];
}

/** A pod's spec before any podSpecPatch. `workflow` is the Workflow's spec. */
function buildPodSpec(workflow: JsonMap, template: JsonMap): JsonMap {
  const copied = COPIED_FIELDS.flatMap((field) => {
    const value = template[field] ?? workflow[field];
    return isAbsent(value) ? [] : [[field, value] as const];
  });
  // Argo makes new claims from these for each Workflow. No two trials share one, so they are listed
  // as ephemeral volumes.
  const claims = listAt(workflow, 'volumeClaimTemplates').map((claim) => ({
    name: scalarText(valueAt(claim, 'metadata', 'name')),
    ephemeral: { volumeClaimTemplate: claim },
  }));
  const volumes = lastOfEachName(claims, listAt(workflow, 'volumes'), listAt(template, 'volumes'));
  return { ...Object.fromEntries(copied), volumes };
}

/**
 * Parses a podSpecPatch, which is YAML or JSON in a string. The patch may parse only once Argo's
 * references and Katib's placeholders are filled in, so a dummy word is tried in their place. A patch
 * that is nothing but a reference counts as empty.
 */
function parsePodSpecPatch(field: Json | undefined): JsonMap {
  const text = scalarText(field);
  if (text === '') return {};
  const filledText = text.replace(ARGO_REFERENCES, 'late').replace(/\$+\{.*?\}/g, 'late');
  const filledPatch = embeddedMap(filledText);
  if (!filledPatch) return {};
  return embeddedMap(text) ?? filledPatch;
}

function findContainerPatches(name: string, patches: readonly JsonMap[]): JsonMap[] {
  return patches
    .flatMap((patch) => listAt(patch, 'containers').filter(isMap))
    .filter((container) => container.name === name);
}

/** Argo applies a patch last, so its `command` would replace a wrapper, and its `args` the wrapper's arguments. */
function hasPatchedCommand({ patches = [] }: ContainerPlace): boolean {
  return patches.some(({ command, args }) => command !== undefined || args !== undefined);
}
