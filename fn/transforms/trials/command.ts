/** Puts the wrapper in front of the user's command. The command's own items stay in the template, where the user can edit them. */
import { labelVariable } from '../../katib/command/words';
import { wrapperCommand } from '../../scripts/wrapper';
import { unusedName } from '../../text/json';
import { pathOfCommandItem } from '../../workloads/container';
import type { PodEditor } from './pod-editor';

export function wrapCommand(pod: PodEditor): void {
  const { trainer, wrapper } = pod.plan;
  if (!trainer || !wrapper) return;
  const { editor } = pod;
  const commandPath = pod.trainerPath('command');
  const argsPath = pod.trainerPath('args');
  const envPath = pod.trainerPath('env');

  // The wrapper needs the whole command as its arguments, so what the container inherits is written out.
  editor.insert(commandPath, 0, trainer.command.inherited);
  editor.insert(argsPath, 0, trainer.command.inheritedArgs);
  if (trainer.command.endsInScript) editor.move(pod.trainerPath('script'), [...argsPath, 0]);

  if (wrapper.needsTrialName) pod.addTrialNameVariable();
  for (const position of wrapper.viaEnvironment) passThroughEnvironment(pod, position);
  for (const { key, variable } of wrapper.primaryLabels) {
    editor.append(envPath, labelVariable(variable, key));
  }
  // dash and busybox drop variables with names such as `a.b`, so each is copied to a name that survives.
  for (const { name, variable } of wrapper.restoredVariables) {
    editor.append(envPath, { name: variable, value: `$(${name})` });
  }
  editor.insert(commandPath, 0, wrapperCommand(wrapper));
}

/**
 * Moves one argument into an environment variable. The shell that Katib puts around the command then
 * parses only a reference to that variable, and never the argument itself.
 */
function passThroughEnvironment(pod: PodEditor, position: number): void {
  const { editor } = pod;
  const [field, index] = pathOfCommandItem(position, editor.list(pod.trainerPath('command')));
  const argumentPath = pod.trainerPath(field, index);
  // Katib refuses a Job that has a variable with an empty `value`, so an empty argument is quoted instead.
  if (editor.get(argumentPath) === '') {
    editor.set(argumentPath, "''");
    return;
  }
  const envPath = pod.trainerPath('env');
  const name = unusedName(`KATIB_HYDRATE_ARG_${position}`, editor.list(envPath));
  const variablePath = editor.append(envPath, { name });
  editor.substitute(argumentPath, [...variablePath, 'value'], `"$${name}"`);
}
