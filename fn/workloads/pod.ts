import type { PodMetadata } from '../istio/pods';
import { optsOutOfWebhook } from '../katib/labels';
import type { TrialOwner } from '../katib/trial-owner';
import { at, isMap, type Json, type JsonMap, listAt, type Path } from '../text/json';

export type RestartPolicy = 'Never' | 'OnFailure' | 'Always';

/**
 * How a job's success depends on a pod. The job cannot succeed before an `awaited` pod has, and always
 * succeeds while an `outlived` one still runs.
 */
export type Dependence = 'awaited' | 'outlived' | 'unsure';

export interface Replica {
  /** Those that its controller adds. */
  labels: JsonMap;
  dependence: Dependence;
}

type Match = 'all' | 'some' | 'none';

/** Pod metadata that has no place of its own, and goes in an entry that we append to a list. */
export interface AppendedMetadata {
  list: Path;
  entry: JsonMap;
  /** The path of the metadata within the entry. */
  within: Path;
}

export interface ContainerPlace {
  name: string;
  path: Path;
  /** The runtime's container, whose fields hold where the template gives none. */
  base?: JsonMap;
  /** What the job lays over it afterwards, in order. */
  patches?: JsonMap[];
}

/**
 * One sort of pod in a trial, with the labels and annotations that it will have, wherever they
 * were written. Paths start at the resource that holds the template.
 */
export interface Pod extends PodMetadata {
  path: Path;
  metadata: Path | AppendedMetadata;
  /** Where that may be shared with other pods, the place for what must reach this one alone. */
  ownMetadata?: Path;
  /** Absent for kinds that have no pod template. */
  spec?: Path;
  /** What the input shows of its spec, in the template or in a runtime, with every patch of the job's. Istio's containers are left out. */
  specFields: JsonMap;
  /** The containers that the template spells out. */
  containers: ContainerPlace[];
  /** Its command is the operator's business, whatever the template says. */
  hasOperatorCommand: boolean;
  /**
   * It is a step of a pipeline. Its operator puts a program of its own before the command, and stops
   * the other containers, a classic proxy or a collector among them, once the work is done.
   */
  isStep?: true;
  /** It serves other pods, and is deleted when they are done. */
  isServer: boolean;
  /** It runs beside the trial's other pods, and may talk to them. */
  isPeer: boolean;
  /** How many of it run at once. */
  count: number;
  restartPolicy: RestartPolicy;
  /** A failed attempt may be followed by another, in this pod or a new one. */
  mayRetry: boolean;
  /** The job's, if it is written. Under OnFailure each restart of a container counts against it. */
  backoffLimit?: number | undefined;
  replicas: Replica[];
  /** The keys of labels whose values are known only at run time. A final `*` stands for any text. */
  lateLabels: string[];
}

/** Those of a pod's spec, init containers first. */
export function containersOf(spec: Json | undefined): JsonMap[] {
  return [...listAt(spec, 'initContainers'), ...listAt(spec, 'containers')].filter(isMap);
}

export function containerNamed(pod: Pod, name: string | undefined): ContainerPlace | undefined {
  return pod.containers.find((container) => container.name === name);
}

/** Whether a replica has the labels: `some` stands for an answer that only the run will give. */
export function replicaMatches(pod: Pod, replica: Replica, wanted: JsonMap): Match {
  const isLate = (key: string) =>
    pod.lateLabels.some((late) =>
      late.endsWith('*') ? key.startsWith(late.slice(0, -1)) : key === late,
    );
  const labels = { ...pod.labels, ...replica.labels };
  const unmet = Object.keys(wanted).filter((key) => labels[key] !== wanted[key]);
  if (unmet.length === 0) return 'all';
  return unmet.every((key) => labels[key] === undefined && isLate(key)) ? 'some' : 'none';
}

/** How many of a pod's replicas have the labels: `some` is also the answer where that cannot be known. */
export function replicasMatching(pod: Pod, wanted: JsonMap): Match {
  return pod.replicas
    .map((replica) => replicaMatches(pod, replica, wanted))
    .reduce((all, verdict) => (all === verdict ? all : 'some'));
}

/** Whether other pods of the trial run beside this one, be they its own replicas. */
export function hasPeers(pod: Pod, pods: readonly Pod[]): boolean {
  const peers = pods.filter(({ isPeer }) => isPeer);
  return pod.isPeer && peers.reduce((sum, { count }) => sum + count, 0) > 1;
}

/** The primary containers that the pod is known to lack, wherever its containers are written. */
export function missingContainers(
  { specFields, containers }: Pod,
  owners: readonly TrialOwner[],
): string[] {
  const names = [
    ...containers.map(({ name }) => name),
    ...listAt(specFields, 'containers').map((container) => at(container, 'name')),
  ];
  const wanted = new Set(owners.flatMap(({ primaryContainer }) => primaryContainer ?? []));
  return names.length === 0 ? [] : [...wanted].filter((name) => !names.includes(name));
}

/** Katib's pod webhook wants the primary container in every pod of a trial that does not opt out. */
export function isRefusedByKatib(pod: Pod, owners: readonly TrialOwner[]): boolean {
  return !optsOutOfWebhook(pod.labels) && missingContainers(pod, owners).length > 0;
}
