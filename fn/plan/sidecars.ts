/** A pod's helpers. It ends only with its last regular container, so one that never ends has to be a native sidecar. */
import { asText, at, type Json, listAt } from '../text/json';
import { injectedHelpers, isEndlessHelper } from './helpers';
import type { SidecarPlan } from './plan';
import type { StockPod } from './stock-pod';
import type { TemplateContext } from './template-context';

const ENDLESS_COMMANDS = [
  /^(?:\S*\/)?sleep inf(?:inity)?$/,
  /^(?:\S*\/)?tail (?:-n ?\S+ )?-[fF] [^\s;&|]+$/,
  /^while (?:true|:)\s*[;\n](?!.*\b(?:break|exit|exec|kill)\b).*\bdone$/s,
];

function isEndless(container: Json): boolean {
  const line = [...listAt(container, 'command'), ...listAt(container, 'args')]
    .map(asText)
    .join(' ');
  const command = line.replace(/^(?:\S*\/)?(?:ba)?sh -c\s+(?:exec )?/, '').trim();
  return isEndlessHelper(container) || ENDLESS_COMMANDS.some((pattern) => pattern.test(command));
}

export function planSidecars({ pod, trainer }: StockPod, context: TemplateContext): SidecarPlan {
  const { config } = context;
  const { promote, add: added } = pod.spec ? config.sidecars : { promote: [], add: [] };
  const nameOf = (container: Json) => asText(at(container, 'name'));
  const own = listAt(pod.specFields, 'initContainers')
    .filter((container) => at(container, 'restartPolicy') === 'Always')
    .map(nameOf);
  const others = listAt(pod.specFields, 'containers')
    .map((container) => ({ name: nameOf(container), isEndless: isEndless(container) }))
    .filter(({ name }) => trainer && name !== trainer.name);
  // Those who ask for `container` may have a cluster without native sidecars.
  const mayPromote = pod.spec !== undefined && config.collector.mode !== 'container';
  const promoted = others
    .filter(({ name, isEndless }) => promote.includes(name) || (isEndless && mayPromote))
    .map(({ name }) => name);
  return {
    promoted,
    added,
    names: [...own, ...promoted, ...added.map(({ name }) => name)],
    helpers: others.filter(({ name }) => !promoted.includes(name)),
    injected: injectedHelpers(pod, context),
  };
}
