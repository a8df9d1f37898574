/** Commands that may not run as they were meant to, or that cannot be wrapped. */
import { finding } from '../findings/finding';
import { whyUnwrappable } from '../findings/reasons';
import { pathOfCommandItem } from '../workloads/container';
import type { Check } from './check';
import { listTrialPods } from './trial-pods';

/** Katib joins a command's items with spaces for a shell, which may read them otherwise than was meant. */
export const ambiguousCommands: Check = function* ({ trials }) {
  for (const { trainer, trial, place } of listTrialPods(trials)) {
    if (!trainer?.doubt) continue;
    const { command, path, doubt } = trainer;
    // The doubt's index also counts the items that the container inherits, which are not in the template.
    const writtenIndex = Math.max(0, doubt.index - command.inherited.length);
    const itemPath = pathOfCommandItem(
      writtenIndex,
      trial.template.reader.list([...path, 'command']),
    );
    yield finding('ambiguous-command', place([...path, ...itemPath]), { problem: doubt.problem });
  }
};

/** What a pod loses when its trainer's command cannot be given the wrapper. */
export const unwrappableCommands: Check = function* ({ trials }) {
  for (const trialPod of listTrialPods(trials)) {
    const { pod, trainer, mesh, collector, reporter, unwrappable } = trialPod;
    if (!unwrappable) continue;
    const place = trialPod.place(trainer?.path);
    if (unwrappable.code === 'late-variable') {
      yield finding('late-variable', place, { name: unwrappable.variable });
    }
    // A server's pod is deleted, and a pipeline's controller stops the proxy of a step.
    if (mesh.mayBeClassic && !pod.isServer && !pod.isStep) {
      yield finding('proxy-never-quits', place, { reason: whyUnwrappable(unwrappable) });
    }
    if (pod.isStep && reporter === 'other') yield finding('collector-may-be-stopped', place, {});
    if (collector && pod.mayRetry) yield finding('failed-attempt-may-report', place, {});
  }
};
