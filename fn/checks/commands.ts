import { finding } from '../findings/finding';
import { planTrials } from '../transforms/trials/plan';
import { itemAt } from '../workloads/command';
import type { Check } from './check';

export const ambiguousCommands: Check = function* (inventory, config) {
  for (const { template, pods } of planTrials(inventory, config).plans) {
    for (const { trainer } of pods) {
      if (!trainer?.doubt) continue;
      const { command, path, doubt } = trainer;
      const index = Math.max(0, doubt.index - command.fromImage.length);
      const item = itemAt(index, template.shaped.list([...path, 'command']));
      yield finding('ambiguous-command', template.resource.place([...path, ...item]), {
        problem: doubt.problem,
      });
    }
  }
};
