/** Lets objects opt out of Katib's webhooks by label, and opts out Katib's own pods. */
import type { Config } from '../config/config';
import { finding, type Finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { katibComponents, type KatibWebhook, katibWebhooks } from '../katib/install';
import { KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import type { Resource } from '../krm/resource';
import type { Editor } from '../text/edit/editor';
import { at, listAt, type Path } from '../text/json';
import { jobKindOf } from '../workloads/job-kinds';
import { StrictReader } from '../krm/strict-reader';
import type { Transform } from './transform';

/** Where workloads that are no trials keep their pods, if not at `spec.template`. A Pod is its own. */
const OTHER_POD_TEMPLATES = new Map([
  ['Pod', ['']],
  ['CronJob', ['spec.jobTemplate.spec.template']],
]);

export const optOutOfWebhooks: Transform = function* ({ inventory, config }) {
  const { pods, experiments, failurePolicy } = config.webhooks;
  const webhooks = katibWebhooks(inventory).filter(
    ({ resource }) => !inventory.isContext(resource),
  );

  for (const webhook of webhooks.filter(({ resource }) => !inventory.isSkipped(resource))) {
    yield {
      resource: webhook.resource,
      edit: (editor) => {
        if (webhook.subject === 'experiment') {
          if (experiments === 'optOut') honour(editor, webhook, [KATIB_WEBHOOKS]);
          return;
        }
        if (pods === 'optOut') honour(editor, webhook, Object.keys(POD_OPT_OUT));
        if (failurePolicy) editor.set([...webhook.path, 'failurePolicy'], failurePolicy);
      },
    };
  }
  if (failurePolicy && !webhooks.some(({ subject }) => subject === 'pod')) {
    yield finding(
      'setting-has-no-target',
      {},
      { setting: 'webhooks.failurePolicy', problem: "Katib's pod webhook is not in the input" },
    );
  }

  const own = pods === 'optOut' ? katibComponents(inventory).map(({ resource }) => resource) : [];
  const exempt = yield* exemptWorkloads(inventory, config);
  for (const workload of inventory.active([...new Set([...own, ...exempt])])) {
    const templates = podTemplatesOf(workload, config);
    yield {
      resource: workload,
      edit: (editor) => {
        for (const path of templates) editor.setAll([...path, 'metadata', 'labels'], POD_OPT_OUT);
      },
    };
  }
};

/** A selector's terms must all hold, so a new one narrows it and disturbs none of the others. */
function honour(editor: Editor, { path }: KatibWebhook, labels: readonly string[]): void {
  const terms = [...path, 'objectSelector', 'matchExpressions'];
  for (const key of labels) {
    const isHonoured = editor
      .list(terms)
      .some(
        (term) =>
          at(term, 'key') === key &&
          at(term, 'operator') === 'NotIn' &&
          listAt(term, 'values').includes('disabled'),
      );
    if (!isHonoured) editor.append(terms, { key, operator: 'NotIn', values: ['disabled'] });
  }
}

function podTemplatesOf(workload: Resource, config: Config): Path[] {
  const { pods } = jobKindOf(workload.apiVersion, workload.kind, config) ?? {};
  const ofJob = pods && ('patterns' in pods ? pods.patterns : []);
  const patterns = ofJob ?? OTHER_POD_TEMPLATES.get(workload.kind) ?? ['spec.template'];
  return patterns.flatMap((pattern) => new StrictReader(workload).matching([], pattern));
}

/** Returns the workloads, and yields a finding for each entry that has none. */
function* exemptWorkloads(inventory: Inventory, config: Config): Generator<Finding, Resource[]> {
  const workloads: Resource[] = [];
  const isOff = config.webhooks.pods === 'ignore';
  for (const [index, { kind, name, namespace }] of config.webhooks.exempt.entries()) {
    const found = inventory.resources.filter(
      (resource) =>
        !inventory.isContext(resource) &&
        resource.kind === kind &&
        resource.name === name &&
        (namespace ?? resource.namespace) === resource.namespace &&
        podTemplatesOf(resource, config).length > 0,
    );
    if (found.length > 0 && !isOff) {
      workloads.push(...found);
      continue;
    }
    const problem = isOff
      ? 'webhooks.pods is ignore'
      : `the input has no ${kind} ${name} with a pod template`;
    yield finding('setting-has-no-target', {}, { setting: `webhooks.exempt[${index}]`, problem });
  }
  return workloads;
}
