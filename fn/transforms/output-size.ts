/** Making and splicing too much text takes far longer than planning it, so the plans are measured first. */
import type { Run } from '../plan';
import type { PodPlan } from '../plan/plan';
import { collectorFields } from '../scripts/collector';
import { wrapperCommand } from '../scripts/trainer';
import { asText, at, type JsonMap } from '../text/json';
import { budgetOf } from '../text/limits';
import { memoize } from '../text/memoize';

const linesIn = memoize((script: string) => script.split('\n').filter(Boolean).length);
const textOf = memoize((container: JsonMap) => JSON.stringify(container));

/** It counts only what each pod is sure to get. The output itself is held to the limit as it is written. */
export function holdOutputToLimit({ trials, recalled }: Run): void {
  const spend = budgetOf('outputBytes');
  for (const { template, plan } of trials) {
    const { resource } = template;
    if (recalled.has(resource)) continue;
    for (const pod of plan.pods) {
      const indent = resource.document.yaml.blockIndentOf([...resource.path, ...pod.pod.path]);
      for (const script of scriptsOf(pod)) spend(script.length + indent * linesIn(script));
      for (const copy of copiesIn(pod)) spend(copy.length);
    }
  }
}

function scriptsOf({ wrapper, collector }: PodPlan): string[] {
  const sidecar = collector?.handover.isSidecar ? collectorFields(collector) : undefined;
  return [wrapper && wrapperCommand(wrapper)[2], at(sidecar, 'command', 2)].map(asText);
}

/** What the config or a runtime has once, and each pod gets. */
function copiesIn({ wrapper, trainer, sidecars }: PodPlan): string[] {
  const command = wrapper && trainer?.command;
  const inherited = command ? [...command.inherited, ...command.inheritedArgs] : [];
  return [...inherited, ...sidecars.added.map(textOf)];
}
