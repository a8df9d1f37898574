/** Puts a wrapper in front of the user's command, whose own items stay theirs to edit. */
import { ownShellOf } from '../../katib/reading';
import { TRIAL_NAME_VARIABLE } from '../../katib/words';
import { commandFor } from '../../scripts/shell';
import { type Collection, rewritableScript, trainerScript } from '../../scripts/trainer';
import { itemAt } from '../../workloads/command';
import { freeName, type PodEditor } from './pod-editor';

export function wrapCommand(pod: PodEditor, collection: Collection | undefined): void {
  const { trainer, untouchable, proxy, collector, wouldBeRewritten, viaEnvironment } = pod.plan;
  if (!trainer || untouchable !== undefined) return;
  const { reading, command } = trainer;
  const isRewritable = collector === 'webhook' && wouldBeRewritten;
  // Katib's own reading of a leading `sh -c` has to be kept from it, even where no argument needs moving.
  const needsRescue =
    viaEnvironment.length > 0 ||
    (isRewritable && reading.kind === 'exact' && isJoinedByKatib(command.items));
  if (!proxy.wait && !proxy.quit && !collection && !needsRescue) return;

  const path = pod.trainer('command');
  pod.editor.insert(path, 0, command.fromImage);
  if (viaEnvironment.some((index) => command.items[index]?.includes(`$(${TRIAL_NAME_VARIABLE})`)))
    pod.addTrialNameVariable();
  for (const index of viaEnvironment) passThroughEnvironment(pod, index);
  const script = isRewritable
    ? rewritableScript(reading, proxy, viaEnvironment.length > 0)
    : trainerScript(reading, proxy, collection);
  pod.editor.insert(path, 0, commandFor(script));
}

function isJoinedByKatib([program, flag, ...rest]: readonly string[]): boolean {
  return ownShellOf(program, flag) !== undefined && rest.length > 1;
}

/** Katib's shell then parses a reference to the argument, and never the argument. */
function passThroughEnvironment(pod: PodEditor, position: number): void {
  const { editor } = pod;
  const [field, index] = itemAt(position, editor.list(pod.trainer('command')));
  const list = pod.trainer(field);
  // Katib refuses a Job with an empty `value`.
  if (editor.get([...list, index]) === '') {
    editor.set([...list, index], "''");
    return;
  }
  const env = pod.trainer('env');
  const name = freeName(`KATIB_HYDRATE_ARG_${position}`, editor.list(env));
  const variable = editor.append(env, { name });
  editor.transfer('move', [...list, index], [...variable, 'value']);
  editor.insert(list, index, [`"$${name}"`]);
}
