/** A plan: every decision about one trial template, as a plain value. Reasons are codes from findings/reasons.ts. */
import type { CollectorMode, IstioMode } from '../config/config';
import type { Obstacle, Unwrappable } from '../findings/reasons';
import type { PodMetadata } from '../istio/pods';
import type { MetricsLocation } from '../katib/collector';
import type { Doubt, Invocation } from '../katib/command/invocation';
import type { JsonMap } from '../text/json';
import type { EffectiveContainer } from '../workloads/container';
import type { Pod } from '../workloads/pod';

/** `policy` is Katib's own collector under the admission policy, and `none` is no collector. */
export type PodMode = CollectorMode | 'policy' | 'none';

export interface TrialPlan {
  /** For people to read. What they mean for each pod is in its own plan. `none` is for the user's own Push. */
  modes: { istio: IstioMode; collector: PodMode };
  /** Why the collector mode is not the configured one. */
  obstacles: Obstacle[];
  trialName: TrialName;
  /** For the Experiment itself. */
  labels: JsonMap;
  /** The primaryPodLabels to write, where the user's miss the pod that reports, or also pick one that never ends. */
  primaryLabels: JsonMap | undefined;
  /** The container whose exit code the Job is to give as the cause of its failure. */
  blamed: string | undefined;
  pods: PodPlan[];
}

export interface TrialName {
  /** The name itself, or a placeholder for it. */
  text: string;
  /** The trial parameter to declare before that placeholder is used. */
  undeclared?: JsonMap | undefined;
}

/** The container whose end is the end of the pod's work. */
export interface Trainer extends EffectiveContainer {
  invocation: Invocation;
  /** Where that invocation is probably not what was meant, as an index into the command's items. */
  doubt: Doubt | undefined;
}

/**
 * Who reports: our collector or the policy's, when asked; another, which watches the trainer itself;
 * or, under Push, the trainer.
 */
export type Reporter = 'ours' | 'policy' | 'other' | 'trainer';

export interface PodPlan {
  pod: Pod;
  trainer: Trainer | undefined;
  /** The labels that it would have got from Katib's pod webhook, if it opts out of that. */
  webhookLabels: JsonMap | undefined;
  mesh: MeshPlan;
  /** The labels and annotations that it needs as one of several pods. */
  amongPeers: PodMetadata;
  sidecars: SidecarPlan;
  reporter: Reporter | undefined;
  /** Our collector, in place of Katib's. */
  collector: CollectorPlan | undefined;
  /** Its collector waits for the pod's every process, unless katib-config says otherwise. */
  waitsForAll: boolean;
  wrapper: WrapperPlan | undefined;
  /** Why the command has to stay as it is, if it does. */
  unwrappable: Unwrappable | undefined;
}

export type Route = 'mesh' | 'direct';

export interface MeshPlan {
  /** Whether it will have a proxy, where its namespace allows one. `inherited` leaves that to the namespace. */
  proxy: 'demanded' | 'expected' | 'inherited' | 'none';
  /** It opts out or is on the host network, so the Istio mode does not reach it. */
  isExempt: boolean;
  labels: JsonMap;
  /** An annotation of the user's contradicts those labels. */
  dropsInjectAnnotation: boolean;
  /** What to ask of the injector, if anything. */
  nativeSidecar: boolean | undefined;
  /** The proxy may be a regular container, which is ready late and runs until it is quit. */
  mayBeClassic: boolean;
  /** The outbound ports to exclude from the proxy, after the user's or the mesh's own, if they are more. */
  excludedPorts: string | undefined;
  /** Whether its report reaches the database through the mesh. Undefined if it has none, or we cannot tell. */
  route: Route | undefined;
}

export interface SidecarPlan {
  /** The pod's own containers that become native sidecars. */
  promoted: string[];
  added: (JsonMap & { name: string })[];
  /** Every native sidecar that it will have, other than the proxy and the collector. */
  names: string[];
  /** Its other regular containers, and whether their commands show that they never end. */
  helpers: { name: string; isEndless: boolean }[];
  injected: InjectedHelper[];
}

/** A helper that another webhook adds. */
export interface InjectedHelper {
  name: string;
  /** It runs until the pod's regular containers have ended. */
  isNative: boolean;
  /** An annotation that has to be true for the pod to end: one that we add, or one that only the user may. */
  added?: string;
  lacks?: string;
}

/** A volume to add, and its mount in the training container. */
export interface SharedVolume {
  volume: JsonMap;
  mount: JsonMap;
}

export interface CollectorPlan {
  name: string;
  image: string;
  /** Neither the config nor the input names the image. */
  isImageAssumed: boolean;
  imagePullPolicy: string | undefined;
  /** The file collector's. */
  entrypoint: string[];
  flags: string[];
  env: JsonMap[];
  resources: JsonMap;
  securityContext: JsonMap;
  mounts: JsonMap[];
  handover: Handover;
  /** For a sidecar, the volumes that Katib's webhook would have added. */
  volumes: SharedVolume[];
  /** For a Custom collector, the path at which that webhook is to mount its volume. */
  source: JsonMap;
  /** The least grace period that the pod needs, if it has less. */
  graceSeconds: number | undefined;
}

/** How the metrics get from the trainer to our collector. */
export interface Handover extends MetricsLocation {
  format: 'output' | 'file' | 'events';
  /** The collector is a native sidecar. Otherwise it is a regular container, which has to end by itself. */
  isSidecar: boolean;
  /** The trainer has a wrapper, which tells how it ended. */
  isWrapped: boolean;
  /** A wrapper may keep all of a script's output beside that of its last command. */
  mayWiden: boolean;
  /** Where the wrapper and the collector leave word for each other. */
  stateFolder: string;
  /** A failed trainer is started again in the same pod. */
  restartsInPlace: boolean;
  /** The trainer's container has restart rules of its own, so it may come back though the pod has `Never`. */
  hasRestartRules: boolean;
  /** A restart of a sidecar does not count against the job's backoffLimit. */
  mayRestartSidecar: boolean;
  /** How long the wrapper waits for the report, and where it says why none was made. */
  timeoutSeconds: number;
  messagePath: string;
}

export interface WrapperPlan {
  invocation: Invocation;
  proxy: ProxySteps;
  handover: Handover | undefined;
  /** Katib's webhook may rewrite the command, wrapper and all. */
  isRewritten: boolean;
  /** The indexes of the arguments that have to pass Katib's shell in variables. */
  viaEnvironment: number[];
  /** One of those refers to the trial's name, which then has to be defined before it. */
  needsTrialName: boolean;
  /** As under Katib's rewrite, the metrics file gets the output of a script's last command alone. */
  collectsLastCommand: boolean;
  /** Where the trainer may leave a marker with its pid for a Custom collector. */
  markerFolders: string[];
  /** Where Katib's collector leaves a marker when it stops the trainer early, and the port that it then reports to. */
  earlyStopping: { folders: string[]; databasePort: number } | undefined;
  /** The labels that only the run gives a primary pod, each with the variable that shows the pod's own. */
  primaryLabels: { key: string; value: string; variable: string }[];
  /** The variables whose names dash and busybox drop, each with one that carries its value past them. */
  restored: { name: string; variable: string }[];
}

export interface ProxySteps {
  wait?: { port: number; seconds: number; onTimeout: 'fail' | 'continue' } | undefined;
  /** A proxy that has quit is not restarted, so a container that will be must leave it running. */
  quit?: { port: number; onFailure: boolean } | undefined;
}
