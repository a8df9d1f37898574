/** One description of a trial's pods for every kind of job, and questions that can be asked of it. */
import type { PodMetadata } from '../istio/pods';
import { optsOutOfWebhook } from '../katib/labels';
import type { TrialOwner } from '../katib/trial-owner';
import { isMap, type Json, type JsonMap, listAt, type Path, valueAt } from '../text/json';

export type RestartPolicy = 'Never' | 'OnFailure' | 'Always';

/**
 * How a job's success depends on a pod.
 * - `awaited`: the job cannot succeed before the pod has succeeded.
 * - `outlived`: the job always succeeds while the pod still runs.
 * - `unsure`: neither of those is certain.
 */
export type Dependence = 'awaited' | 'outlived' | 'unsure';

/** One of the pods that a controller makes from a pod template. */
export interface Replica {
  /** The labels that the controller adds to this replica. */
  labels: JsonMap;
  dependence: Dependence;
}

type Match = 'all' | 'some' | 'none';

/** For a job that has no field for its pods' metadata, and takes it as an entry in a list of patches. */
export interface AppendedMetadata {
  /** The path of the list. */
  list: Path;
  /** The entry to append, without the metadata. */
  entry: JsonMap;
  /** The path of the metadata within the entry. */
  within: Path;
}

/** Where a container is written in a trial template, and what its operator merges with it. */
export interface ContainerPlace {
  name: string;
  path: Path;
  /** Defaults for the fields that the container leaves out, such as those of a TrainJob's runtime. */
  base?: JsonMap;
  /** The patches that the operator applies to the container afterwards, in order. */
  patches?: JsonMap[];
}

/**
 * One sort of pod in a trial, such as the workers of a PyTorchJob. It has the labels and annotations
 * that the pod will have, wherever they are written. Paths start at the resource that holds the template.
 */
export interface Pod extends PodMetadata {
  /** The path of the pod template, or of the part of the job that comes closest to one. */
  path: Path;
  /** Where hydration writes the pod's labels and annotations. */
  metadata: Path | AppendedMetadata;
  /** Set if `metadata` may be shared with other pods. What is written at this path reaches only this pod. */
  ownMetadata?: Path;
  /** The path of the pod's spec. Absent for kinds that have no pod template. */
  spec?: Path;
  /**
   * The pod's spec as far as the input shows it, in the template or in a runtime, with the job's patches
   * applied. Containers that only override Istio's are left out.
   */
  specFields: JsonMap;
  /** The containers that are written in the trial template. */
  containers: ContainerPlace[];
  /** The operator decides the pod's command, whatever the template says. */
  hasOperatorCommand: boolean;
  /**
   * The pod is a step of an Argo or Tekton pipeline. The operator puts a program of its own before the
   * command. When the work is done it stops the other containers, even a classic proxy or a collector.
   */
  isStep?: true;
  /** The pod only serves other pods, and is deleted when they are done. */
  isServer: boolean;
  /** The pod runs at the same time as the trial's other pods, and may talk to them. */
  isPeer: boolean;
  /** How many replicas of the pod run at once. */
  count: number;
  restartPolicy: RestartPolicy;
  /** A failed attempt may be followed by another, in this pod or a new one. */
  mayRetry: boolean;
  /** The job's `backoffLimit`, if it is written. Under OnFailure each restart of a container counts against it. */
  backoffLimit?: number | undefined;
  /** Never empty. One item may stand for many replicas, so this need not have `count` items. */
  replicas: Replica[];
  /** The keys of labels whose values are known only at run time. A final `*` stands for any text. */
  runTimeLabelKeys: string[];
}

/** All the containers in a pod's spec, with the init containers first. */
export function containersOf(spec: Json | undefined): JsonMap[] {
  return [...listAt(spec, 'initContainers'), ...listAt(spec, 'containers')].filter(isMap);
}

export function containerNamed(pod: Pod, name: string | undefined): ContainerPlace | undefined {
  return pod.containers.find((container) => container.name === name);
}

/** Whether a replica has the wanted labels. The answer is `some` if it depends on labels that are set at run time. */
export function matchReplica(pod: Pod, replica: Replica, wanted: JsonMap): Match {
  const isSetAtRunTime = (key: string) =>
    pod.runTimeLabelKeys.some((pattern) =>
      pattern.endsWith('*') ? key.startsWith(pattern.slice(0, -1)) : key === pattern,
    );
  const labels = { ...pod.labels, ...replica.labels };
  const unmatched = Object.keys(wanted).filter((key) => labels[key] !== wanted[key]);
  if (unmatched.length === 0) return 'all';
  const mayMatchLater = unmatched.every((key) => labels[key] === undefined && isSetAtRunTime(key));
  return mayMatchLater ? 'some' : 'none';
}

/** How many of a pod's replicas have the wanted labels. The answer is also `some` if that cannot be known. */
export function replicasMatching(pod: Pod, wanted: JsonMap): Match {
  const matches = pod.replicas.map((replica) => matchReplica(pod, replica, wanted));
  if (matches.every((match) => match === 'all')) return 'all';
  if (matches.every((match) => match === 'none')) return 'none';
  return 'some';
}

/** Whether other pods of the trial run beside this one. Its own other replicas count too. */
export function hasPeers(pod: Pod, pods: readonly Pod[]): boolean {
  const peers = pods.filter(({ isPeer }) => isPeer);
  return pod.isPeer && peers.reduce((sum, { count }) => sum + count, 0) > 1;
}

/** The owners' primary containers that the pod lacks. Empty if the input shows none of the pod's containers. */
export function findMissingPrimaryContainers(
  { specFields, containers }: Pod,
  owners: readonly TrialOwner[],
): string[] {
  const names = [
    ...containers.map(({ name }) => name),
    ...listAt(specFields, 'containers').map((container) => valueAt(container, 'name')),
  ];
  const wanted = new Set(owners.flatMap(({ primaryContainer }) => primaryContainer ?? []));
  return names.length === 0 ? [] : [...wanted].filter((name) => !names.includes(name));
}

/** Katib's pod webhook refuses any pod of a trial that lacks the primary container, unless the pod opts out of the webhook. */
export function isRefusedByKatib(pod: Pod, owners: readonly TrialOwner[]): boolean {
  return !optsOutOfWebhook(pod.labels) && findMissingPrimaryContainers(pod, owners).length > 0;
}
