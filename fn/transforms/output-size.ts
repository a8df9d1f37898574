/**
 * Refuses a run whose output would be over the size limit, before any of that output is made. Generating
 * and splicing so much text would take far longer than planning it.
 */
import type { Run } from '../plan';
import type { PodPlan } from '../plan/plan';
import { collectorFields } from '../scripts/collector';
import { wrapperCommand } from '../scripts/wrapper';
import { type JsonMap, scalarText, valueAt } from '../text/json';
import { createLimitCounter } from '../text/limits';
import { memoize } from '../text/memoize';

/** A generated command starts with `sh -c SCRIPT`. */
const SCRIPT_INDEX = 2;

const countLines = memoize((script: string) => script.split('\n').filter(Boolean).length);
const toJson = memoize((container: JsonMap) => JSON.stringify(container));

/** Counts only what each pod is sure to get. The real output is checked against the limit as it is written. */
export function refuseOversizedOutput({ trials, recalled }: Run): void {
  const spend = createLimitCounter('outputBytes');
  for (const { template, plan } of trials) {
    const { resource } = template;
    // A live Experiment may be kept, and then gets none of its plan.
    if (recalled.has(resource)) continue;
    for (const podPlan of plan.pods) {
      const indent = resource.document.yaml.blockIndentOf([...resource.path, ...podPlan.pod.path]);
      for (const script of generatedScripts(podPlan)) {
        spend(script.length + indent * countLines(script));
      }
      for (const copy of copiedTexts(podPlan)) spend(copy.length);
    }
  }
}

function generatedScripts({ wrapper, collector }: PodPlan): string[] {
  const sidecar = collector?.handover.isSidecar ? collectorFields(collector) : undefined;
  const wrapperScript = wrapper && wrapperCommand(wrapper)[SCRIPT_INDEX];
  const collectorScript = valueAt(sidecar, 'command', SCRIPT_INDEX);
  return [scalarText(wrapperScript), scalarText(collectorScript)];
}

/** Gives the text that the config or a training runtime has once, and that is copied into each pod. */
function copiedTexts({ wrapper, trainer, sidecars }: PodPlan): string[] {
  const command = wrapper && trainer?.command;
  const inherited = command ? [...command.inherited, ...command.inheritedArgs] : [];
  return [...inherited, ...sidecars.added.map(toJson)];
}
