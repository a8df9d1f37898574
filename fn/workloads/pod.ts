import type { PodMetadata } from '../istio/pods';
import type { JsonMap, Path } from '../text/json';

export type RestartPolicy = 'Never' | 'OnFailure' | 'Always';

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
}

/**
 * One sort of pod in a trial, with the labels and annotations that it will have, wherever they
 * were written. Paths start at the resource that holds the template.
 */
export interface Pod extends PodMetadata {
  path: Path;
  metadata: Path | AppendedMetadata;
  /** Absent for kinds that have no pod template. */
  spec?: Path;
  /** The containers that the template spells out. */
  containers: ContainerPlace[];
  /** Its command is the operator's business, whatever the template says. */
  hasOperatorCommand: boolean;
  /** It serves other pods, and is deleted when they are done. */
  isServer: boolean;
  restartPolicy: RestartPolicy;
  /** A failed attempt may be followed by another, in this pod or a new one. */
  mayRetry: boolean;
  /** For each replica, the labels that its controller adds. */
  replicas: JsonMap[];
  /** The keys of labels whose values are known only at run time. A final `*` stands for any text. */
  lateLabels: string[];
}

export function containerNamed(pod: Pod, name: string | undefined): ContainerPlace | undefined {
  return pod.containers.find((container) => container.name === name);
}

/** How many of a pod's replicas have the labels: `some` is also the answer where that cannot be known. */
export function replicasMatching(pod: Pod, wanted: JsonMap): 'all' | 'some' | 'none' {
  const isLate = (key: string) =>
    pod.lateLabels.some((late) =>
      late.endsWith('*') ? key.startsWith(late.slice(0, -1)) : key === late,
    );
  const verdicts = pod.replicas.map((added) => {
    const labels = { ...pod.labels, ...added };
    const unmet = Object.keys(wanted).filter((key) => labels[key] !== wanted[key]);
    if (unmet.length === 0) return 'all';
    return unmet.every((key) => labels[key] === undefined && isLate(key)) ? 'some' : 'none';
  });
  return verdicts.reduce((all, verdict) => (all === verdict ? all : 'some'));
}
