/** Finds the pods of a job that holds ordinary pod templates. Other kinds of job have a PodFinder of their own. */
import { isIstioOverride, specWithoutIstioOverrides } from '../istio/overrides';
import type { PodMetadata } from '../istio/pods';
import type { StrictReader } from '../krm/strict-reader';
import { formatFieldPath, type Json, listAt, mapAt, type Path, stringAt } from '../text/json';
import type { PodTemplates } from './job-kind-fields';
import type { Pod } from './pod';
import type { TrialTemplate } from './templates';

export function findTemplatedPods(
  { reader, path: jobPath }: TrialTemplate,
  templates: PodTemplates,
): Pod[] {
  const { patterns, operatorFillsIn } = templates;
  const paths = patterns.flatMap((pattern) => reader.findPaths(jobPath, pattern));
  if (paths.length === 0 && !operatorFillsIn) {
    const kind = stringAt(reader.map(jobPath), 'kind') ?? '';
    reader.refuse(jobPath, `a ${kind} with a pod template at ${patterns.join(' or ')}`);
  }
  return paths.map((path) => readPod(reader, jobPath, path, templates));
}

function readPod(reader: StrictReader, jobPath: Path, path: Path, templates: PodTemplates): Pod {
  const metadataPath = [...path, 'metadata'];
  const specPath = [...path, 'spec'];
  const containersPath = [...specPath, 'containers'];
  // The reader refuses each of these three if it is not a map.
  const podTemplate = reader.map(path);
  reader.map(metadataPath);
  const spec = reader.map(specPath);

  const containers = reader.list(containersPath).flatMap((container, index) => {
    const containerPath = [...containersPath, index];
    const name =
      stringAt(container, 'name') ?? reader.refuse(containerPath, 'a container with a name');
    return isIstioOverride(container, podTemplate) ? [] : { name, path: containerPath };
  });
  if (containers.length === 0) reader.refuse(containersPath, 'a list of at least one container');

  const hasCommand = listAt(spec, 'containers', 0, 'command').length > 0;
  const pathInJob = path.slice(jobPath.length);
  const isServer = templates.serverPaths?.test(formatFieldPath(pathInJob)) === true;
  return {
    path,
    metadata: metadataPath,
    labels: reader.map([...metadataPath, 'labels']),
    annotations: reader.map([...metadataPath, 'annotations']),
    spec: specPath,
    specFields: specWithoutIstioOverrides(podTemplate),
    containers,
    hasOperatorCommand: isServer || (templates.operatorFillsIn === true && !hasCommand),
    isServer,
    isPeer: true,
    ...templates.controller(reader.map(jobPath), pathInJob),
  };
}

/** Merges the labels and annotations of several `metadata` maps. Later maps win. */
export function mergeMetadata(layers: readonly (Json | undefined)[]): PodMetadata {
  const mergeField = (field: string) =>
    Object.fromEntries(layers.flatMap((layer) => Object.entries(mapAt(layer, field))));
  return { labels: mergeField('labels'), annotations: mergeField('annotations') };
}
