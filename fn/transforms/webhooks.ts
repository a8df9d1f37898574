/** The `webhooks` settings: they let an object opt out of Katib's webhooks by a label, and opt out Katib's own pods. */
import type { Config } from '../config/config';
import { finding } from '../findings/finding';
import { type KatibWebhook, katibWebhooks, katibWorkloads } from '../katib/install';
import { KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import type { Resource } from '../krm/resource';
import { StrictReader } from '../krm/strict-reader';
import { listAt, type Path, valueAt } from '../text/json';
import { findJobKind } from '../workloads/job-kinds';
import { type Patch, setField, type Transform } from './transform';

const MATCH_EXPRESSIONS = ['objectSelector', 'matchExpressions'];

/** Where a workload that is not a kind of job has its pod template, if not at `spec.template`. A Pod is its own template. */
const OTHER_POD_TEMPLATES = new Map([
  ['Pod', ['']],
  ['CronJob', ['spec.jobTemplate.spec.template']],
]);

/** Builds the finding for a setting under `webhooks` that has nothing to act on. */
function settingHasNoTarget(name: string, problem: string) {
  return finding('setting-has-no-target', {}, { setting: `webhooks.${name}`, problem });
}

/** Makes Katib's webhooks pass over the objects that have an opt-out label, and sets the pod webhook's failurePolicy. */
export const addOptOutsToWebhooks: Transform = function* ({ inventory, config }) {
  const { pods, experiments, trialPods, failurePolicy } = config.webhooks;
  const webhooks = katibWebhooks(inventory).filter(
    ({ resource }) => !inventory.isContext(resource),
  );
  for (const webhook of webhooks) {
    const { resource, path, subject } = webhook;
    if (inventory.isSkipped(resource)) continue;
    if (subject === 'experiment' && experiments === 'optOut') {
      yield* excludeByLabel(webhook, [KATIB_WEBHOOKS]);
    }
    if (subject === 'pod' && pods === 'optOut') {
      yield* excludeByLabel(webhook, Object.keys(POD_OPT_OUT));
    }
    if (subject === 'pod' && failurePolicy) {
      yield setField(resource, [...path, 'failurePolicy'], failurePolicy);
    }
  }

  if (failurePolicy && !webhooks.some(({ subject }) => subject === 'pod')) {
    yield settingHasNoTarget('failurePolicy', "Katib's pod webhook is not in the input");
  }
  if (trialPods === 'skip' && pods === 'ignore') {
    const problem = 'with webhooks.pods ignore, nothing makes the webhook honour the labels';
    yield settingHasNoTarget('trialPods', problem);
  }
};

/**
 * Makes a webhook pass over each object that has one of these labels set to `disabled`. All of a
 * selector's expressions must hold, so a new expression narrows the selector and disturbs no other.
 */
function* excludeByLabel(
  { resource, path, value }: KatibWebhook,
  labels: string[],
): Iterable<Patch> {
  const alreadyExcluded = listAt(value, ...MATCH_EXPRESSIONS)
    .filter(
      (expression) =>
        valueAt(expression, 'operator') === 'NotIn' &&
        listAt(expression, 'values').includes('disabled'),
    )
    .map((expression) => valueAt(expression, 'key'));
  for (const key of labels) {
    if (alreadyExcluded.includes(key)) continue;
    const expression = { key, operator: 'NotIn', values: ['disabled'] };
    yield {
      resource,
      edit: (editor) => editor.append([...path, ...MATCH_EXPRESSIONS], expression),
    };
  }
}

/** Puts the opt-out labels on the pods of Katib's own workloads, and of those that `webhooks.exempt` lists. */
export const optOutWorkloads: Transform = function* ({ inventory, config }) {
  const { pods, exempt } = config.webhooks;
  if (pods === 'ignore') {
    for (const index of exempt.keys()) {
      yield settingHasNoTarget(`exempt[${index}]`, 'webhooks.pods is ignore');
    }
    return;
  }

  const workloads = katibWorkloads(inventory);
  for (const [index, { kind, name, namespace }] of exempt.entries()) {
    const found = inventory.resources
      .filter((resource) => resource.kind === kind && resource.name === name)
      .filter((resource) => namespace === undefined || resource.namespace === namespace)
      .filter((resource) => !inventory.isContext(resource))
      .filter((resource) => findPodTemplates(resource, config).length > 0);
    if (found.length === 0) {
      const problem = `the input has no ${kind} ${name} with a pod template`;
      yield settingHasNoTarget(`exempt[${index}]`, problem);
    }
    workloads.push(...found);
  }

  for (const workload of inventory.editableAmong(workloads)) {
    for (const path of findPodTemplates(workload, config)) {
      for (const [key, value] of Object.entries(POD_OPT_OUT)) {
        yield setField(workload, [...path, 'metadata', 'labels', key], value);
      }
    }
  }
};

function findPodTemplates(workload: Resource, config: Config): Path[] {
  const patterns = podTemplatePatterns(workload, config);
  return patterns.flatMap((pattern) => new StrictReader(workload).findPaths([], pattern));
}

function podTemplatePatterns({ apiVersion, kind }: Resource, config: Config): readonly string[] {
  const pods = findJobKind(apiVersion, kind, config)?.pods;
  if (!pods) return OTHER_POD_TEMPLATES.get(kind) ?? ['spec.template'];
  // A kind of job without patterns has no plain pod templates to label.
  return 'patterns' in pods ? pods.patterns : [];
}
