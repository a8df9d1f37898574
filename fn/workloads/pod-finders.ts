/** The ways in which kinds of job spell their pods. */
import type { Inventory } from '../inventory/inventory';
import { isOverride, specWithoutOverrides } from '../istio/overrides';
import type { PodMetadata } from '../istio/pods';
import type { StrictReader } from '../krm/strict-reader';
import { type Json, listAt, mapAt, type Path, showPath, stringAt } from '../text/json';
import type { Controller } from './controllers';
import type { Pod } from './pod';
import type { TrialTemplate } from './templates';

export type PodFinder = (template: TrialTemplate, inventory: Inventory) => Pod[];

export interface PodTemplates {
  /** `*` stands for every key of a map, and `[]` for every item of a list. */
  patterns: string[];
  controller: Controller;
  /** Matches the paths of pods that only serve others, with a command from their operator. */
  servers?: RegExp;
  /** Its operator may make pods that have no template, and gives a command to a first container that has none. */
  fillsIn?: true;
}

export function templatedPods(
  { reader, path: job }: TrialTemplate,
  templates: PodTemplates,
): Pod[] {
  const { patterns, fillsIn } = templates;
  const paths = patterns.flatMap((pattern) => reader.matching(job, pattern));
  if (paths.length === 0 && !fillsIn) {
    const kind = stringAt(reader.map(job), 'kind') ?? '';
    reader.refuse(job, `a ${kind} with a pod template at ${patterns.join(' or ')}`);
  }
  return paths.map((path) => podAt(reader, job, path, templates));
}

function podAt(reader: StrictReader, job: Path, path: Path, templates: PodTemplates): Pod {
  const metadata = [...path, 'metadata'];
  const spec = [...path, 'spec'];
  for (const map of [path, metadata, spec]) reader.map(map);
  const containers = reader.list([...spec, 'containers']).flatMap((container, index) => {
    const place = [...spec, 'containers', index];
    const name = stringAt(container, 'name') ?? reader.refuse(place, 'a container with a name');
    return isOverride(container, reader.map(path)) ? [] : { name, path: place };
  });
  if (containers.length === 0)
    reader.refuse([...spec, 'containers'], 'a list of at least one container');
  const hasCommand = listAt(reader.map(spec), 'containers', 0, 'command').length > 0;
  const withinJob = path.slice(job.length);
  const isServer = templates.servers?.test(showPath(withinJob)) === true;
  return {
    path,
    metadata,
    labels: reader.map([...metadata, 'labels']),
    annotations: reader.map([...metadata, 'annotations']),
    spec,
    specFields: specWithoutOverrides(reader.map(path)),
    containers,
    hasOperatorCommand: isServer || (templates.fillsIn === true && !hasCommand),
    isServer,
    isPeer: true,
    ...templates.controller(reader.map(job), withinJob),
  };
}

/** Later layers win. */
export function layered(layers: readonly (Json | undefined)[]): PodMetadata {
  const merged = (field: string) =>
    Object.fromEntries(layers.flatMap((layer) => Object.entries(mapAt(layer, field))));
  return { labels: merged('labels'), annotations: merged('annotations') };
}
