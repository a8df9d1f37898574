/** Commands that may not run as they were meant to, or that cannot be wrapped. */
import { finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { itemAt } from '../workloads/container';
import type { Check } from './check';

export const ambiguousCommands: Check = function* ({ trials }) {
  for (const { template, plan } of trials) {
    for (const { trainer } of plan.pods) {
      if (!trainer?.doubt) continue;
      const { command, path, doubt } = trainer;
      const index = Math.max(0, doubt.index - command.inherited.length);
      const item = itemAt(index, template.reader.list([...path, 'command']));
      yield finding('ambiguous-command', template.resource.place([...path, ...item]), {
        problem: doubt.problem,
      });
    }
  }
};

export const unwrappedCommands: Check = function* ({ trials }) {
  for (const { template, plan } of trials) {
    for (const { pod, trainer, mesh, collector, reporter, unwrappable } of plan.pods) {
      if (!unwrappable) continue;
      const place = template.resource.place(trainer?.path ?? pod.path);
      if (unwrappable.code === 'late-variable')
        yield finding('late-variable', place, { name: unwrappable.variable });
      if (mesh.mayBeClassic && !pod.isServer && !pod.isStep)
        yield finding('proxy-never-quits', place, { reason: whyUnwrappable(unwrappable) });
      if (pod.isStep && reporter === 'other') yield finding('collector-may-be-stopped', place, {});
      if (collector && pod.mayRetry) yield finding('failed-attempt-may-report', place, {});
    }
  }
};
