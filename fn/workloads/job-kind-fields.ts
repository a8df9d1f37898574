/** What the table in job-kinds.ts says about each kind of job. */
import type { Inventory } from '../inventory/inventory';
import type { JsonMap } from '../text/json';
import type { Controller } from './controllers';
import type { Pod } from './pod';
import type { TrialTemplate } from './templates';

/** One row of the table in job-kinds.ts. */
export interface JobKind {
  /** The API group, which is the part of the job's `apiVersion` before the slash. */
  group: string;
  /** The job's `kind`. The name of its API resource is taken to be this in lower case, with an `s`. */
  kind: string;
  /**
   * Limits the row to one API version, such as `v2beta1`. Set it only if the versions of a kind behave
   * differently. The first row that matches is used, so put such a row before one without a version.
   */
  version?: string;
  /**
   * Where the job's pods are. If the job holds ordinary pod templates, give their paths. If it
   * describes pods in a form of its own, as an Argo Workflow does, give a function that finds them.
   */
  pods: PodTemplates | PodFinder;
  /**
   * The name that the operator expects the training container to have, such as `pytorch`. It finds
   * the trainer in a pod that has no container with the Experiment's `primaryContainerName`.
   */
  trainerContainer?: string;
  /**
   * The `successCondition`, `failureCondition` and `primaryPodLabels` that Katib's defaulting webhook
   * gives an inline template of this kind. Leave it out unless Katib's own source knows the kind.
   */
  katibDefaults?: JsonMap;
  /**
   * The API resource that owns the pods, if that is another resource of the same group than the job,
   * such as Tekton's `taskruns`. Katib's pod webhook follows a pod's owners up to the Trial, and adds
   * no collector unless it has the right to read each of them.
   */
  podOwnerResource?: string;
  /**
   * Matches the references that the operator replaces in a command, such as Argo's `{{...}}`, so that
   * they are not mistaken for shell syntax. The expression needs the `g` flag.
   */
  operatorReferences?: RegExp;
  /** Set if the pod templates are in another object, as a TrainJob's are in its TrainingRuntime. */
  runtime?: {
    /** The field of the job's spec that names the runtime. */
    field: string;
    /**
     * What had to be assumed because the input does not show the runtime, in words that follow
     * "Assumed" in a finding. Undefined if nothing was assumed.
     */
    assumption: (template: TrialTemplate, inventory: Inventory) => string | undefined;
    /** Builds a whole pod for `preview`. `name` names the part of the runtime that the pod comes from. */
    pod: (job: JsonMap, pod: Pod) => { name: string; value: JsonMap };
  };
  /**
   * Set if the job's output is printed by a pod that only submits the work, as a RayJob's is. The
   * operator's own command for that pod breaks when Katib rewrites it, so the user has to write one.
   */
  submitter?: {
    /** Whether the job's spec has no template for that pod, so that the operator makes a default pod. */
    isDefault: (spec: JsonMap) => boolean;
    /** The name of the container in the default pod. */
    container: string;
  };
  /** Set if Kubernetes refuses the job unless its pods have the restart policy Never or OnFailure. */
  needsRestartPolicy?: true;
  /**
   * Set if the job's pods connect to each other on ports that they do not declare, as NCCL, Gloo and
   * MPI do. A mesh can block those connections, so findings about traffic between pods are more severe.
   */
  usesRandomPorts?: true;
}

/** The `pods` of a kind that holds ordinary pod templates, each with `metadata` and `spec`. */
export interface PodTemplates {
  /**
   * The paths from the top of the job to its pod templates, with dots between the keys. `*` stands for
   * every key of a map, and `[]` for every item of a list.
   */
  patterns: string[];
  /**
   * Says what the job's controller does with a template: how many pods it runs, which labels it adds,
   * whether it retries them, and whether the job waits for them. `unknownController` suits most kinds,
   * because it never counts on the job to wait for a pod. It looks for `restartPolicy` beside the template
   * and in it, and otherwise assumes Never, so an operator with another default needs a function of its own.
   * controllers.ts has more exact ones.
   */
  controller: Controller;
  /**
   * Matches the paths of the templates whose pods only serve other pods, such as MPI workers. They run
   * a command from the operator until the job deletes them. A path looks like `spec.tasks[0].template`.
   */
  serverPaths?: RegExp;
  /**
   * Set if the operator fills in what the job leaves out: it may make pods that have no template, and
   * it gives a command to a first container that has none. Otherwise a job with no template is an error.
   */
  operatorFillsIn?: true;
}

/** Finds each sort of pod that the job in a trial template runs. */
export type PodFinder = (template: TrialTemplate, inventory: Inventory) => Pod[];
