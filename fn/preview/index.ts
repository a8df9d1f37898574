/** Builds the job and the pods that Katib would make for one trial of a hydrated Experiment. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { findPolicyInEffect } from '../inventory/policy';
import { collectorKindOf } from '../katib/defaults';
import { optsOutOfWebhook, TRAINING_JOB_NAME } from '../katib/labels';
import { ownerOf } from '../katib/trial-owner';
import type { Resource } from '../krm/resource';
import { StrictReader } from '../krm/strict-reader';
import { admitByPolicy } from '../policy/admit';
import { POD_SECURITY_ENFORCE_LABEL } from '../policy/names';
import { type Json, type JsonMap, mapAt, type Path, scalarText, valueAt } from '../text/json';
import { templateField } from '../workloads/defaults';
import { findJobKind, findPods } from '../workloads/job-kinds';
import { namespaceLabels } from '../workloads/namespaces';
import { type Pod, replicasMatching } from '../workloads/pod';
import {
  chooseParameterValues,
  findHydratedTemplate,
  generateJob,
  type HydratedTemplate,
  type ParameterValues,
} from './generator';
import { applyPodWebhook } from './webhook';

export interface PreviewedPod {
  /** Where the pod's template is in the job. */
  path: Path;
  /** The pod's metadata and spec, after Katib's webhook and the admission policy have edited them. */
  value: JsonMap;
  /** For a pod that comes from a training runtime, the name of the runtime's job that has the pod. */
  runtimeJob: string | undefined;
  /** Katib's webhook refuses the pod, and so has added nothing to it. */
  isRefused: boolean;
}

export interface Preview {
  experiment: Resource;
  template: HydratedTemplate;
  trialName: string;
  values: ParameterValues;
  /** The job, with its pod templates edited as the pods will be. A string says why Katib cannot make one. */
  job: JsonMap | string;
  /** Empty where an operator makes the pods from something that the input does not show. */
  pods: PreviewedPod[];
}

/** Undefined if the template is not in the input. */
export function buildPreview(
  experiment: Resource,
  inventory: Inventory,
  config: Config,
  givenValues: ParameterValues = new Map(),
): Preview | undefined {
  const template = findHydratedTemplate(experiment, inventory);
  if (!template) return undefined;
  // The API server completes a generateName with five random characters.
  const prefix = scalarText(valueAt(experiment.source, 'metadata', 'generateName'));
  const experimentName = inventory.nameOf(experiment) || `${prefix}xxxxx`;
  const trialName = `${experimentName}-preview`;
  const values = chooseParameterValues(template.parameters, experiment, givenValues);
  const job = generateJob(experiment, template, trialName, values);
  if (typeof job === 'string') return { experiment, template, trialName, values, job, pods: [] };

  const spec = mapAt(inventory.current(experiment), 'spec');
  const collectorSpec = spec.metricsCollectorSpec;
  const collectorKind = collectorKindOf(collectorSpec);
  const owner = { ...ownerOf(experiment, inventory), collectorSpec, collectorKind };
  const trial = { owner, experimentName, trialName, inventory, config };
  const filledTemplate = {
    resource: template.resource,
    path: [],
    reader: new JobReader(template, job),
    isShared: false,
    owners: [owner],
  };
  const primaryPodLabels = mapAt(templateField(spec.trialTemplate, 'primaryPodLabels'));
  const kind = findJobKind(scalarText(job.apiVersion), scalarText(job.kind), config);
  if (!kind) return { experiment, template, trialName, values, job, pods: [] };

  // A runtime that is only assumed is not in the input, so its pods cannot be shown.
  const runtime = kind.runtime?.assumption(filledTemplate, inventory) ? undefined : kind.runtime;
  const policy = findPolicyInEffect(inventory, config);
  const isRestricted =
    namespaceLabels(inventory, experiment.namespace)?.[POD_SECURITY_ENFORCE_LABEL] === 'restricted';

  /** Edits the pod in place, so a pod that is written in the job changes there too. */
  const previewPod = (pod: Pod): PreviewedPod => {
    const fromRuntime = runtime?.pod(job, pod);
    const value = fromRuntime?.value ?? mapAt(job, ...pod.path);
    const bypassesWebhook = config.webhooks.pods === 'optOut' && optsOutOfWebhook(pod.labels);
    let isRefused = false;
    if (!bypassesWebhook) {
      const isPrimary = replicasMatching(pod, primaryPodLabels) !== 'none';
      isRefused = applyPodWebhook({ pod: value, isPrimary }, trial) === 'refused';
    }
    if (policy) {
      const isOfTrainingOperator = pod.runTimeLabelKeys.includes(TRAINING_JOB_NAME);
      const isRaySubmitter = kind.submitter !== undefined && !pod.isServer;
      admitByPolicy(value, policy, { isRestricted, isOfTrainingOperator, isRaySubmitter });
    }
    return { path: pod.path, value, runtimeJob: fromRuntime?.name, isRefused };
  };
  const knownPods = findPods(filledTemplate, kind, inventory).filter(
    (pod) => pod.spec !== undefined || runtime !== undefined,
  );
  return { experiment, template, trialName, values, job, pods: knownPods.map(previewPod) };
}

/** Reads a generated job. The job is in no file, so a field of the wrong shape is reported at its template. */
class JobReader extends StrictReader {
  constructor(
    private readonly template: HydratedTemplate,
    private readonly job: JsonMap,
  ) {
    super(template.resource);
  }

  override get(path: Path): Json | undefined {
    return valueAt(this.job, ...path);
  }

  override refuse(path: Path, expected: string): never {
    return super.refuse([...this.template.path, ...path], expected);
  }
}
