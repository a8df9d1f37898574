/** Lets objects opt out of Katib's webhooks by label, and opts out Katib's own pods. */
import type { Config } from '../config/config';
import { finding } from '../findings/finding';
import { type KatibWebhook, katibWebhooks, katibWorkloads } from '../katib/install';
import { KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import type { Resource } from '../krm/resource';
import { at, listAt, type Path } from '../text/json';
import { jobKindOf } from '../workloads/job-kinds';
import { StrictReader } from '../krm/strict-reader';
import { type Patch, setting, type Transform } from './transform';

const TERMS = ['objectSelector', 'matchExpressions'];

/** Where workloads that are no trials keep their pods, if not at `spec.template`. A Pod is its own. */
const OTHER_POD_TEMPLATES = new Map([
  ['Pod', ['']],
  ['CronJob', ['spec.jobTemplate.spec.template']],
]);

const idle = (name: string, problem: string) =>
  finding('setting-has-no-target', {}, { setting: `webhooks.${name}`, problem });

export const honourOptOuts: Transform = function* ({ inventory, config }) {
  const { pods, experiments, trialPods, failurePolicy } = config.webhooks;
  const webhooks = katibWebhooks(inventory).filter(
    ({ resource }) => !inventory.isContext(resource),
  );
  for (const webhook of webhooks.filter(({ resource }) => !inventory.isSkipped(resource))) {
    const { resource, path, subject } = webhook;
    if (subject === 'experiment' && experiments === 'optOut')
      yield* honour(webhook, [KATIB_WEBHOOKS]);
    if (subject === 'pod' && pods === 'optOut') yield* honour(webhook, Object.keys(POD_OPT_OUT));
    if (subject === 'pod' && failurePolicy)
      yield setting(resource, [...path, 'failurePolicy'], failurePolicy);
  }
  if (failurePolicy && !webhooks.some(({ subject }) => subject === 'pod'))
    yield idle('failurePolicy', "Katib's pod webhook is not in the input");
  if (trialPods === 'skip' && pods === 'ignore')
    yield idle(
      'trialPods',
      'with webhooks.pods ignore, nothing makes the webhook honour the labels',
    );
};

/** A selector's terms must all hold, so a new one narrows it and disturbs none of the others. */
function* honour({ resource, path, value }: KatibWebhook, labels: string[]): Iterable<Patch> {
  const honoured = listAt(value, ...TERMS)
    .filter(
      (term) => at(term, 'operator') === 'NotIn' && listAt(term, 'values').includes('disabled'),
    )
    .map((term) => at(term, 'key'));
  for (const key of labels.filter((label) => !honoured.includes(label))) {
    const term = { key, operator: 'NotIn', values: ['disabled'] };
    yield { resource, edit: (editor) => editor.append([...path, ...TERMS], term) };
  }
}

export const optOutWorkloads: Transform = function* ({ inventory, config }) {
  const isOff = config.webhooks.pods === 'ignore';
  const workloads = katibWorkloads(inventory);
  for (const [index, { kind, name, namespace }] of config.webhooks.exempt.entries()) {
    const found = inventory.resources
      .filter((one) => one.kind === kind && one.name === name && !inventory.isContext(one))
      .filter((one) => (namespace ?? one.namespace) === one.namespace)
      .filter((one) => podTemplatesOf(one, config).length > 0);
    const problem = isOff
      ? 'webhooks.pods is ignore'
      : `the input has no ${kind} ${name} with a pod template`;
    if (isOff || found.length === 0) yield idle(`exempt[${index}]`, problem);
    workloads.push(...found);
  }
  if (isOff) return;
  for (const workload of inventory.active(workloads))
    for (const path of podTemplatesOf(workload, config))
      for (const [key, value] of Object.entries(POD_OPT_OUT))
        yield setting(workload, [...path, 'metadata', 'labels', key], value);
};

function podTemplatesOf(workload: Resource, config: Config): Path[] {
  const { pods } = jobKindOf(workload.apiVersion, workload.kind, config) ?? {};
  const ofJob = pods && ('patterns' in pods ? pods.patterns : []);
  const patterns = ofJob ?? OTHER_POD_TEMPLATES.get(workload.kind) ?? ['spec.template'];
  return patterns.flatMap((pattern) => new StrictReader(workload).matching([], pattern));
}
