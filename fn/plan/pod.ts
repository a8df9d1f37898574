import { KATIB_EXPERIMENT, KATIB_TRIAL, KATIB_WEBHOOKS, POD_OPT_OUT } from '../katib/labels';
import { asText, at, type JsonMap, listAt, mapAt } from '../text/json';
import { containerNamed, type Pod } from '../workloads/pod';
import { soleOwner } from '../workloads/templates';
import { planCollector } from './collector';
import type { TemplateContext } from './template-context';
import { planMesh } from './mesh';
import type { CollectorPlan, PodPlan, Reporter, SidecarPlan } from './plan';
import { metadataAmongPeers } from './sibling-pods';
import type { StockPod } from './stock-pod';
import { planCommand, planWrapper } from './wrapper';

export function planPod(stock: StockPod, pods: readonly Pod[], context: TemplateContext): PodPlan {
  const { pod, primary, trainer } = stock;
  const mode = primary === 'none' ? 'none' : context.modes.collector;
  const isCustom = soleOwner(context.template)?.collectorKind === 'Custom';
  const sidecars = planSidecars(stock, context);
  const waitsForOne = mode === 'native' || (mode === 'container' && !isCustom);
  const waitAll = waitsForOne ? false : context.setup.waitAll;
  const waitsForAll = mode !== 'none' && (waitAll !== false || isCustom);

  const command = planCommand(stock, mode, context);
  const { unwrappable } = command;
  const isWrappable = unwrappable === undefined;
  const webhookLabels = mode === 'webhook' ? undefined : webhookLabelsFor(stock, context);
  const collector =
    mode === 'native' || mode === 'container'
      ? planCollector(stock, context, {
          isSidecar: mode === 'native',
          isWrapped: isWrappable,
          hasHelpers: pod.containers.length > 1 || sidecars.names.length > 0,
          waitAll,
        })
      : undefined;
  const reporter = reporterOf(stock, collector, context);
  const { mesh, steps } = planMesh(pod, context, {
    reporter,
    waitsForAll,
    isWrappable,
  });
  const wrapper = planWrapper(stock, command, steps, collector, context);
  return {
    pod,
    trainer,
    webhookLabels,
    mesh,
    amongPeers: metadataAmongPeers(pod, pods, mesh, context),
    sidecars,
    reporter,
    collector,
    waitsForAll,
    wrapper,
    unwrappable,
  };
}

function reporterOf(
  { primary }: StockPod,
  collector: CollectorPlan | undefined,
  { modes }: TemplateContext,
): Reporter | undefined {
  if (primary === 'none') return undefined;
  if (modes.collector === 'none') return 'trainer';
  return collector?.stock ? 'ours' : 'other';
}

function planSidecars(
  { pod, trainer }: StockPod,
  { template, config }: TemplateContext,
): SidecarPlan {
  const { promote, add: added } = pod.spec ? config.sidecars : { promote: [], add: [] };
  const own = (
    pod.spec
      ? template.reader.list([...pod.spec, 'initContainers'])
      : listAt(pod.specFields, 'initContainers')
  )
    .filter((container) => at(container, 'restartPolicy') === 'Always')
    .map((container) => asText(at(container, 'name')));
  const promoted = promote.filter(
    (name) => containerNamed(pod, name) && trainer !== undefined && name !== trainer.name,
  );
  return {
    promoted: pod.containers.flatMap(({ name }) => (promoted.includes(name) ? [name] : [])),
    added,
    names: [...own, ...promoted, ...added.map(({ name }) => name)],
  };
}

/** Skipping the webhook takes the trial's name and a container to give it to, which a shared template lacks. */
function webhookLabelsFor(
  { pod }: StockPod,
  { template: { isShared, resource }, trialName, config }: TemplateContext,
): JsonMap | undefined {
  const labels = mapAt(resource.source, 'metadata', 'labels');
  const isWanted = config.webhooks.trialPods === 'skip' || labels[KATIB_WEBHOOKS] === 'disabled';
  if (!isWanted || isShared || resource.name === '' || pod.containers.length === 0)
    return undefined;
  return {
    ...labels,
    ...(resource.kind === 'Experiment' && { [KATIB_EXPERIMENT]: resource.name }),
    [KATIB_TRIAL]: trialName.text,
    ...POD_OPT_OUT,
  };
}
