/** Lets objects opt out of Katib's webhooks by label, and opts out Katib's own pods. */
import type { Config } from '../config/config';
import { finding } from '../findings/finding';
import type { Inventory } from '../inventory/inventory';
import { katibComponents, type KatibWebhook, katibWebhooks } from '../inventory/katib-install';
import { KATIB_WEBHOOKS, POD_OPT_OUT } from '../inventory/labels';
import type { Resource } from '../krm/resource';
import type { Editor } from '../text/editor';
import { at, listAt } from '../text/json';
import { podTemplatePatterns } from '../workloads/job-kinds';
import { Shaped } from '../workloads/shaped';
import { OutcomeBuilder, type Transform } from './transform';

export const optOutOfWebhooks: Transform = (inventory, config) => {
  const outcome = new OutcomeBuilder();
  const { pods, experiments, failurePolicy } = config.webhooks;
  const webhooks = katibWebhooks(inventory);

  for (const webhook of webhooks.filter(({ resource }) => !inventory.isSkipped(resource))) {
    outcome.edit(webhook.resource, (editor) => {
      if (webhook.subject === 'experiment') {
        if (experiments === 'optOut') honour(editor, webhook, [KATIB_WEBHOOKS]);
        return;
      }
      if (pods === 'optOut') honour(editor, webhook, Object.keys(POD_OPT_OUT));
      if (failurePolicy) editor.set([...webhook.path, 'failurePolicy'], failurePolicy);
    });
  }
  if (failurePolicy && !webhooks.some(({ subject }) => subject === 'pod')) {
    outcome.findings.push(
      finding(
        'setting-has-no-target',
        {},
        { setting: 'webhooks.failurePolicy', problem: "Katib's pod webhook is not in the input" },
      ),
    );
  }

  const own = pods === 'optOut' ? katibComponents(inventory).map(({ resource }) => resource) : [];
  for (const workload of inventory.active([
    ...new Set([...own, ...exemptWorkloads(inventory, config, outcome)]),
  ])) {
    const templates = podTemplatesOf(workload, config);
    outcome.edit(workload, (editor) => {
      for (const path of templates) editor.setAll([...path, 'metadata', 'labels'], POD_OPT_OUT);
    });
  }
  return outcome.finish();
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

function podTemplatesOf(workload: Resource, config: Config) {
  const shaped = new Shaped(workload);
  return podTemplatePatterns(workload.group, workload.kind, config).flatMap((pattern) =>
    shaped.matching([], pattern),
  );
}

function exemptWorkloads(
  inventory: Inventory,
  config: Config,
  outcome: OutcomeBuilder,
): Resource[] {
  return config.webhooks.exempt.flatMap(({ kind, name, namespace }, index) => {
    const found = inventory.resources.filter(
      (resource) =>
        resource.kind === kind &&
        resource.name === name &&
        (namespace ?? resource.namespace) === resource.namespace &&
        podTemplatesOf(resource, config).length > 0,
    );
    const isOff = config.webhooks.pods === 'ignore';
    if (found.length > 0 && !isOff) return found;
    const problem = isOff
      ? 'webhooks.pods is ignore'
      : `the input has no ${kind} ${name} with a pod template`;
    outcome.findings.push(
      finding('setting-has-no-target', {}, { setting: `webhooks.exempt[${index}]`, problem }),
    );
    return [];
  });
}
