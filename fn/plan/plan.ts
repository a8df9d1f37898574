/**
 * The types of a plan, which holds every decision about one trial template as a plain value. Its
 * reasons are codes from findings/reasons.ts. "The hydrated collector" is the collector that the
 * modes `native` and `container` write, in place of the one that Katib's pod webhook would add.
 */
import type { CollectorMode, IstioMode } from '../config/config';
import type { Obstacle, Unwrappable } from '../findings/reasons';
import type { PodMetadata } from '../istio/pods';
import type { MetricsLocation } from '../katib/collector';
import type { ArgumentProblem, Invocation } from '../katib/command/invocation';
import type { JsonMap } from '../text/json';
import type { EffectiveContainer } from '../workloads/container';
import type { Pod } from '../workloads/pod';

/** `policy` is Katib's own collector under the admission policy, and `none` is no collector. */
export type PodMode = CollectorMode | 'policy' | 'none';

export interface TrialPlan {
  /**
   * The chosen modes, for messages. What they mean for each pod is in that pod's plan. The collector
   * mode is `none` where the user's own collector kind is Push.
   */
  modes: { istio: IstioMode; collector: PodMode };
  /** Why the collector mode is not the configured one. */
  obstacles: Obstacle[];
  trialName: TrialName;
  /** The labels to add to the Experiment itself. */
  labels: JsonMap;
  /** The `primaryPodLabels` to write, if the user's miss the pod that reports or also pick a pod that never ends. */
  primaryLabels: JsonMap | undefined;
  /** The container to name in a `podFailurePolicy`, so that a failed Job's message has its exit code. */
  failurePolicyContainer: string | undefined;
  pods: PodPlan[];
}

export interface TrialName {
  /** A Trial's own name, or in an Experiment the placeholder that Katib replaces with the name. */
  text: string;
  /** The trial parameter behind that placeholder, if it still has to be declared. */
  undeclared?: JsonMap | undefined;
}

/** The container whose end is the end of the pod's work. */
export interface Trainer extends EffectiveContainer {
  invocation: Invocation;
  /** An item of the command that this invocation probably does not treat as the user meant. */
  doubt: ArgumentProblem | undefined;
}

/**
 * What sends a pod's metrics to Katib.
 * - `ours`: the hydrated collector, when the wrapper asks it to.
 * - `policy`: Katib's collector as the admission policy changes it, also when asked.
 * - `other`: Katib's unchanged collector or the user's Custom one, which watches the trainer itself.
 * - `trainer`: the user's own code, under the collector kind Push.
 */
export type Reporter = 'ours' | 'policy' | 'other' | 'trainer';

export interface PodPlan {
  pod: Pod;
  trainer: Trainer | undefined;
  /** Set if the pod is to skip Katib's pod webhook: the labels that opt out, and those that the webhook would add. */
  webhookLabels: JsonMap | undefined;
  mesh: MeshPlan;
  /** The labels and annotations that the pod needs as one of a trial's several pods. */
  peerMetadata: PodMetadata;
  sidecars: SidecarPlan;
  reporter: Reporter | undefined;
  /** The hydrated collector, if the pod gets one. */
  collector: CollectorPlan | undefined;
  /** The collector waits for every process in the pod, unless katib-config says otherwise. */
  waitsForAll: boolean;
  wrapper: WrapperPlan | undefined;
  /** Why the command has to stay as it is, if it does. */
  unwrappable: Unwrappable | undefined;
}

/** Whether a report goes through the pod's proxy, or bypasses it. */
export type Route = 'mesh' | 'direct';

export interface MeshPlan {
  /**
   * Whether the pod will have a proxy, if its namespace allows one.
   * - `demanded`: the pod itself asks for a proxy.
   * - `expected`: the pod does not ask, but the Istio mode assumes that it gets one.
   * - `inherited`: the namespace decides, and nothing is assumed.
   * - `none`: the pod has no proxy.
   */
  proxy: 'demanded' | 'expected' | 'inherited' | 'none';
  /** The pod opts out or is on the host network, so the Istio mode does not apply to it. */
  isExempt: boolean;
  /** The Istio labels to set on the pod. */
  labels: JsonMap;
  /** The user's inject annotation contradicts those labels, and is to be removed. */
  dropsInjectAnnotation: boolean;
  /** Whether to ask Istio for a native proxy or a classic one. Undefined leaves that to the mesh. */
  nativeSidecar: boolean | undefined;
  /** The proxy may be a regular container, which is ready late and runs until it is quit. */
  mayBeClassic: boolean;
  /** The new comma list of outbound ports that bypass the proxy. Undefined if the present list is enough. */
  excludedPorts: string | undefined;
  /** Undefined if the pod makes no report, or if the route cannot be known. */
  route: Route | undefined;
}

export interface SidecarPlan {
  /** The pod's own containers that become native sidecars. */
  promoted: string[];
  /** The containers from the setting `sidecars.add`. */
  added: (JsonMap & { name: string })[];
  /** Every native sidecar that the pod will have, other than the proxy and the collector. */
  names: string[];
  /** The regular containers that remain beside the trainer, and whether each is known never to end. */
  helpers: { name: string; isEndless: boolean }[];
  injected: InjectedHelper[];
}

/** A container that another webhook adds, such as Vault's agent. */
export interface InjectedHelper {
  name: string;
  /** The helper runs until the pod's regular containers have ended, and is then stopped. */
  isNative: boolean;
  /** An annotation that hydration sets to true, so that the pod can end. */
  addedAnnotation?: string;
  /** An annotation that has to be true for the pod to end, and that only the user may set. */
  missingAnnotation?: string;
}

/** A volume to add, and its mount in the trainer. */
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
  /** The command that starts Katib's file collector in this image. */
  entrypoint: string[];
  flags: string[];
  env: JsonMap[];
  resources: JsonMap;
  securityContext: JsonMap;
  mounts: JsonMap[];
  handover: Handover;
  /** For a sidecar, the volumes that Katib's webhook would have added. */
  volumes: SharedVolume[];
  /** For a Custom collector, the `fileSystemPath` that tells Katib's webhook where to mount its volume. */
  source: JsonMap;
  /** The grace period to set, if the pod's own is too short for the report. */
  graceSeconds: number | undefined;
}

/** How the metrics get from the trainer to the hydrated collector. Both of their scripts are made from this. */
export interface Handover extends MetricsLocation {
  /** What is collected: the trainer's output, a file that it writes, or TensorFlow's event files. */
  format: 'output' | 'file' | 'events';
  /** The collector is a native sidecar. Otherwise it is a regular container, which has to end by itself. */
  isSidecar: boolean;
  /** The trainer has a wrapper, which tells the collector how the trainer ended. */
  isWrapped: boolean;
  /** If a script's last command prints no objective, the collector may fall back on the script's whole output. */
  mayUseWholeOutput: boolean;
  /** The folder of the files by which the wrapper and the collector signal each other. */
  stateFolder: string;
  /** A failed trainer is started again in the same pod. */
  restartsInPlace: boolean;
  /** The trainer's container has restart rules of its own, so it may restart even if the pod has `Never`. */
  hasRestartRules: boolean;
  /** A restart of a sidecar does not count against the job's backoffLimit. */
  isSidecarRestartHarmless: boolean;
  /** How long the wrapper waits for the report. */
  timeoutSeconds: number;
  /** The trainer's termination log, where the wrapper says why no report was made. */
  messagePath: string;
}

export interface WrapperPlan {
  invocation: Invocation;
  proxy: ProxySteps;
  handover: Handover | undefined;
  /** Katib's webhook may rewrite the command, wrapper and all. */
  isRewritten: boolean;
  /** The indexes of the arguments that move into variables, so that Katib's shell does not change them. */
  viaEnvironment: number[];
  /** One of those arguments refers to the variable with the trial's name, which then has to be defined first. */
  needsTrialName: boolean;
  /** As under Katib's rewrite, the metrics file gets the output of a script's last command alone. */
  collectsLastCommand: boolean;
  /** The folders in which the trainer may write `PID.pid` to tell a Custom collector that it has finished. */
  markerFolders: string[];
  /** The folders in which Katib's collector notes that it has stopped the trainer early, and the port that it reports to. */
  earlyStopping: { folders: string[]; databasePort: number } | undefined;
  /** The labels by which the wrapper tells at run time whether its pod is primary. `variable` holds the pod's value. */
  primaryLabels: { key: string; value: string; variable: string }[];
  /** The variables that dash and busybox would drop for their names. `variable` carries the value through the wrapper. */
  restoredVariables: { name: string; variable: string }[];
}

/** What a wrapper does about Istio's proxy. */
export interface ProxySteps {
  /** Wait until the proxy is ready, before the trainer starts. */
  wait?: { port: number; seconds: number; onTimeout: 'fail' | 'continue' } | undefined;
  /**
   * Quit the proxy after the trainer has ended. `onFailure` is false where a failed trainer is
   * restarted in the same pod, because the proxy would not be restarted with it.
   */
  quit?: { port: number; onFailure: boolean } | undefined;
}
