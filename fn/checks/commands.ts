/** Commands that may not run as they were meant to, or that cannot be wrapped. */
import { finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { itemAt } from '../workloads/container';
import type { Check } from './check';
import { podsIn } from './trial-pods';

export const ambiguousCommands: Check = function* ({ trials }) {
  for (const { trainer, trial, place } of podsIn(trials)) {
    if (!trainer?.doubt) continue;
    const { command, path, doubt } = trainer;
    const index = Math.max(0, doubt.index - command.inherited.length);
    const item = itemAt(index, trial.template.reader.list([...path, 'command']));
    yield finding('ambiguous-command', place([...path, ...item]), { problem: doubt.problem });
  }
};

export const unwrappedCommands: Check = function* ({ trials }) {
  for (const { pod, trainer, mesh, collector, reporter, unwrappable, place } of podsIn(trials)) {
    if (!unwrappable) continue;
    const there = place(trainer?.path);
    if (unwrappable.code === 'late-variable')
      yield finding('late-variable', there, { name: unwrappable.variable });
    if (mesh.mayBeClassic && !pod.isServer && !pod.isStep)
      yield finding('proxy-never-quits', there, { reason: whyUnwrappable(unwrappable) });
    if (pod.isStep && reporter === 'other') yield finding('collector-may-be-stopped', there, {});
    if (collector && pod.mayRetry) yield finding('failed-attempt-may-report', there, {});
  }
};
