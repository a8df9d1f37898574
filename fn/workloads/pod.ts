import type { JsonMap, Path } from '../text/json';

export type RestartPolicy = 'Never' | 'OnFailure' | 'Always';

/** Pod metadata that has no place of its own, and goes in an entry that we append to a list. */
export interface AppendedMetadata {
  list: Path;
  entry: JsonMap;
  /** The path of the metadata within the entry. */
  within: Path;
}

/** One sort of pod in a trial. Paths start at the resource that holds the template. */
export interface Pod {
  path: Path;
  metadata: Path | AppendedMetadata;
  /** As they will be on the pod, wherever they were written. */
  labels: JsonMap;
  annotations: JsonMap;
  /** Absent for kinds that have no pod template. */
  spec?: Path;
  /** The containers that the template spells out, by name. */
  containers: Map<string, Path>;
  /** Its command is the operator's business, whatever the template says. */
  hasOperatorCommand: boolean;
  /** It serves other pods, and is deleted when they are done. */
  isServer: boolean;
  restartPolicy: RestartPolicy;
  /** For each replica, the labels that its operator adds. */
  replicas: JsonMap[];
  /** The keys of labels whose values are known only at run time. */
  runtimeLabels: RegExp;
}

export const ANY_LABEL = /./;

/** How many of a pod's replicas have the labels: `some` is also the answer where that cannot be known. */
export function replicasMatching(pod: Pod, wanted: JsonMap): 'all' | 'some' | 'none' {
  const verdicts = pod.replicas.map((added) => {
    const labels = { ...pod.labels, ...added };
    const unmet = Object.keys(wanted).filter((key) => labels[key] !== wanted[key]);
    if (unmet.length === 0) return 'all';
    return unmet.every((key) => labels[key] === undefined && pod.runtimeLabels.test(key))
      ? 'some'
      : 'none';
  });
  return verdicts.reduce((all, verdict) => (all === verdict ? all : 'some'));
}
