/** A hydrated Experiment to the job and the pods that Katib would make of it. */
import type { Config } from '../config/config';
import type { Inventory } from '../inventory/inventory';
import { policyIn } from '../inventory/policy';
import { collectorKindOf } from '../katib/defaults';
import { optsOutOfWebhook, TRAINING_JOB_NAME } from '../katib/labels';
import { ownerOf } from '../katib/trial-owner';
import type { Resource } from '../krm/resource';
import { StrictReader } from '../krm/strict-reader';
import { admitByPolicy } from '../policy/admit';
import { ENFORCED_LEVEL } from '../policy/places';
import { asText, at, type Json, type JsonMap, mapAt, type Path } from '../text/json';
import { templateField } from '../workloads/defaults';
import { jobKindOf, podsOf } from '../workloads/job-kinds';
import { namespaceLabels } from '../workloads/namespaces';
import { type Pod, replicasMatching } from '../workloads/pod';
import { assignments, generateJob, templateOf, type TemplateText, type Values } from './generator';
import { admit } from './webhook';

export interface PreviewedPod {
  /** Where its template is in the job. */
  path: Path;
  /** Its metadata and spec, once Katib's webhook and the admission policy have seen it. */
  value: JsonMap;
  /** For a pod that the job does not spell out, the name of its part of the runtime. */
  runtimeJob: string | undefined;
  /** The webhook refuses it, and so has added nothing. */
  isRefused: boolean;
}

export interface Preview {
  experiment: Resource;
  template: TemplateText;
  trialName: string;
  values: Values;
  /** With the pods' values in place of their templates. A string says why Katib can make no job. */
  job: JsonMap | string;
  /** None where an operator makes them of something that the input does not show. */
  pods: PreviewedPod[];
}

/** Undefined if the template is not in the input. */
export function previewOf(
  experiment: Resource,
  inventory: Inventory,
  config: Config,
  given: Values = new Map(),
): Preview | undefined {
  const template = templateOf(experiment, inventory);
  if (!template) return undefined;
  const prefix = asText(at(experiment.source, 'metadata', 'generateName'));
  const experimentName = inventory.nameOf(experiment) || `${prefix}xxxxx`;
  const trialName = `${experimentName}-preview`;
  const values = assignments(template.parameters, experiment, given);
  const job = generateJob(experiment, template, trialName, values);
  if (typeof job === 'string') return { experiment, template, trialName, values, job, pods: [] };

  const spec = mapAt(inventory.current(experiment), 'spec');
  const collectorSpec = spec.metricsCollectorSpec;
  const collectorKind = collectorKindOf(collectorSpec);
  const owner = { ...ownerOf(experiment, inventory), collectorSpec, collectorKind };
  const trial = { owner, experimentName, trialName, inventory, config };
  const wanted = mapAt(templateField(spec.trialTemplate, 'primaryPodLabels'));
  const reader = new JobReader(template, job);
  const filled = {
    resource: template.resource,
    path: [],
    reader,
    isShared: false,
    owners: [owner],
  };
  const kind = jobKindOf(asText(job.apiVersion), asText(job.kind), config);
  const runtime = kind?.runtime?.assumption(filled, inventory) ? undefined : kind?.runtime;
  const policy = policyIn(inventory, config);
  const isRestricted =
    namespaceLabels(inventory, experiment.namespace)?.[ENFORCED_LEVEL] === 'restricted';
  const previewed = (pod: Pod): PreviewedPod => {
    const ofRuntime = runtime?.pod(job, pod);
    const value = ofRuntime?.value ?? mapAt(job, ...pod.path);
    const isHeard = config.webhooks.pods !== 'optOut' || !optsOutOfWebhook(pod.labels);
    const isRefused = isHeard && !admit(value, replicasMatching(pod, wanted) !== 'none', trial);
    const isOfTrainingOperator = pod.lateLabels.includes(TRAINING_JOB_NAME);
    const isRaySubmitter = kind?.submitter !== undefined && !pod.isServer;
    if (policy)
      admitByPolicy(value, policy, { isRestricted, isOfTrainingOperator, isRaySubmitter });
    return { path: pod.path, value, runtimeJob: ofRuntime?.name, isRefused };
  };
  const pods = kind ? podsOf(filled, kind, inventory).filter((pod) => pod.spec ?? runtime) : [];
  return { experiment, template, trialName, values, job, pods: pods.map(previewed) };
}

/** Reads a job that is in no manifest, and blames its template for what is wrong with it. */
class JobReader extends StrictReader {
  constructor(
    private readonly template: TemplateText,
    private readonly job: JsonMap,
  ) {
    super(template.resource);
  }

  override get(path: Path): Json | undefined {
    return at(this.job, ...path);
  }

  override refuse(path: Path, expected: string): never {
    return super.refuse([...this.template.path, ...path], expected);
  }
}
