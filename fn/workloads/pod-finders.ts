/** The ways in which kinds of job spell their pods. */
import type { Inventory } from '../inventory/inventory';
import { isIstioKey } from '../istio/keys';
import type { PodMetadata } from '../istio/pods';
import type { StrictReader } from '../krm/strict-reader';
import {
  at,
  type Json,
  type JsonMap,
  listAt,
  mapAt,
  type Path,
  showPath,
  stringAt,
} from '../text/json';
import { type Controller, UNKNOWN_REPLICAS } from './controllers';
import type { Pod } from './pod';
import type { TrialTemplate } from './templates';

export type PodFinder = (template: TrialTemplate, inventory: Inventory) => Pod[];

export interface PodTemplates {
  /** `*` stands for every key of a map, and `[]` for every item of a list. */
  patterns: string[];
  controller: Controller;
  /** Matches the paths of pods that only serve others, with a command from their operator. */
  servers?: RegExp;
  /** The operator writes every command, and may make pods that have no template. */
  hasOperatorCommands?: true;
}

export function templatedPods(
  { reader, path: job }: TrialTemplate,
  templates: PodTemplates,
): Pod[] {
  const { patterns, hasOperatorCommands } = templates;
  const paths = patterns.flatMap((pattern) => reader.matching(job, pattern));
  if (paths.length === 0 && !hasOperatorCommands) {
    const kind = stringAt(reader.map(job), 'kind') ?? '';
    reader.refuse(job, `a ${kind} with a pod template at ${patterns.join(' or ')}`);
  }
  return paths.map((path) => podAt(reader, job, path, templates));
}

function podAt(reader: StrictReader, job: Path, path: Path, templates: PodTemplates): Pod {
  const metadata = [...path, 'metadata'];
  const spec = [...path, 'spec'];
  for (const map of [path, metadata, spec]) reader.map(map);
  const containers = reader.list([...spec, 'containers']).map((container, index) => {
    const place = [...spec, 'containers', index];
    const name = stringAt(container, 'name') ?? reader.refuse(place, 'a container with a name');
    return { name, path: place };
  });
  if (containers.length === 0)
    reader.refuse([...spec, 'containers'], 'a list of at least one container');
  const withinJob = path.slice(job.length);
  const isServer = templates.servers?.test(showPath(withinJob)) === true;
  return {
    path,
    metadata,
    labels: reader.map([...metadata, 'labels']),
    annotations: reader.map([...metadata, 'annotations']),
    spec,
    specFields: reader.map(spec),
    containers,
    hasOperatorCommand: isServer || templates.hasOperatorCommands === true,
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

function metadataOnlyPod(reader: StrictReader, metadata: Path, inherited?: JsonMap): Pod {
  return {
    path: metadata,
    metadata,
    ...layered([inherited, reader.map(metadata)]),
    specFields: {},
    containers: [],
    hasOperatorCommand: true,
    isServer: false,
    isPeer: false,
    count: 1,
    restartPolicy: 'Never',
    mayRetry: true,
    replicas: UNKNOWN_REPLICAS,
    lateLabels: ['*'],
  };
}

/** For a job whose own labels and annotations reach every pod. */
export const inheritingPods: PodFinder = ({ reader, path: job }) => [
  metadataOnlyPod(reader, [...job, 'metadata']),
];

/** A step's own metadata beats `podMetadata`, so a step with Istio settings of its own is a pod apart. */
export const workflowPods: PodFinder = ({ reader, path: job }) => {
  const common = [...job, 'spec', 'podMetadata'];
  const apart = reader.matching(job, 'spec.templates[].metadata').filter((path) => {
    const { labels, annotations } = layered([reader.map(path)]);
    return Object.keys({ ...labels, ...annotations }).some(isIstioKey);
  });
  const steps = reader.list([...job, 'spec', 'templates']);
  const others = steps.filter(
    (step, index) => mayMakePods(step) && !apart.some((path) => path.at(-2) === index),
  );
  // Steps run one after another, or side by side in silence, unless one stays up to serve the rest.
  const isPeer = steps.some((step) => at(step, 'daemon') === true);
  return [
    {
      ...metadataOnlyPod(reader, common),
      count: apart.length > 0 ? others.length : Math.max(others.length, 1),
    },
    ...apart.map((path) => metadataOnlyPod(reader, path, reader.map(common))),
  ].map((pod) => ({ ...pod, isPeer }));
};

/** A template that only arranges others makes pods where it calls one from elsewhere. */
function mayMakePods(template: Json): boolean {
  const calls = [...listAt(template, 'steps').flat(), ...listAt(template, 'dag', 'tasks')];
  return calls.length === 0 || calls.some((call) => at(call, 'template') === undefined);
}
