/** Puts a wrapper in front of the user's command, whose own items stay theirs to edit. */
import { labelVariable } from '../../katib/command/words';
import { wrapperCommand } from '../../scripts/trainer';
import { freeName } from '../../text/json';
import { itemAt } from '../../workloads/container';
import type { PodEditor } from './pod-editor';

export function wrapCommand(pod: PodEditor): void {
  const { trainer, wrapper } = pod.plan;
  if (!trainer || !wrapper) return;
  const path = pod.trainer('command');
  pod.editor.insert(path, 0, trainer.command.inherited);
  pod.editor.insert(pod.trainer('args'), 0, trainer.command.inheritedArgs);
  if (trainer.command.endsInScript) pod.editor.move(pod.trainer('script'), pod.trainer('args', 0));
  if (wrapper.needsTrialName) pod.addTrialNameVariable();
  for (const index of wrapper.viaEnvironment) passThroughEnvironment(pod, index);
  for (const { key, variable } of wrapper.primaryLabels)
    pod.editor.append(pod.trainer('env'), labelVariable(variable, key));
  for (const { name, variable } of wrapper.restored)
    pod.editor.append(pod.trainer('env'), { name: variable, value: `$(${name})` });
  pod.editor.insert(path, 0, wrapperCommand(wrapper));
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
  editor.substitute([...list, index], [...variable, 'value'], `"$${name}"`);
}
