/**
 * Plans the containers that run beside the trainer. A pod ends only when its last regular container
 * does, so a container that never ends has to become a native sidecar.
 */
import { type Json, listAt, scalarText, valueAt } from '../text/json';
import { injectedHelpers, isEndlessHelper } from './helpers';
import type { SidecarPlan } from './plan';
import type { StockPod } from './stock-pod';
import type { TemplateContext } from './template-context';

/** `sleep infinity`, `tail -f FILE`, and a `while true` loop with no way out. */
const ENDLESS_COMMANDS = [
  /^(?:\S*\/)?sleep inf(?:inity)?$/,
  /^(?:\S*\/)?tail (?:-n ?\S+ )?-[fF] [^\s;&|]+$/,
  /^while (?:true|:)\s*[;\n](?!.*\b(?:break|exit|exec|kill)\b).*\bdone$/s,
];

/** A leading `sh -c` or `bash -c`, with or without a path, and an `exec` after it. */
const SHELL_PREFIX = /^(?:\S*\/)?(?:ba)?sh -c\s+(?:exec )?/;

function isEndless(container: Json): boolean {
  const line = [...listAt(container, 'command'), ...listAt(container, 'args')]
    .map(scalarText)
    .join(' ');
  const command = line.replace(SHELL_PREFIX, '').trim();
  return isEndlessHelper(container) || ENDLESS_COMMANDS.some((pattern) => pattern.test(command));
}

export function planSidecars({ pod, trainer }: StockPod, context: TemplateContext): SidecarPlan {
  const { config } = context;
  // The `sidecars` settings need a pod spec to edit, which some kinds of job do not have.
  const { promote, add: added } = pod.spec ? config.sidecars : { promote: [], add: [] };
  const nameOf = (container: Json) => scalarText(valueAt(container, 'name'));
  const existing = listAt(pod.specFields, 'initContainers')
    .filter((container) => valueAt(container, 'restartPolicy') === 'Always')
    .map(nameOf);
  const helpers = listAt(pod.specFields, 'containers')
    .map((container) => ({ name: nameOf(container), isEndless: isEndless(container) }))
    .filter(({ name }) => trainer && name !== trainer.name);
  // A user who asks for `container` mode may have a cluster without native sidecars.
  const promotesEndless = pod.spec !== undefined && config.collector.mode !== 'container';
  const promoted = helpers
    .filter(({ name, isEndless }) => promote.includes(name) || (isEndless && promotesEndless))
    .map(({ name }) => name);
  return {
    promoted,
    added,
    names: [...existing, ...promoted, ...added.map(({ name }) => name)],
    helpers: helpers.filter(({ name }) => !promoted.includes(name)),
    injected: injectedHelpers(pod, context),
  };
}
