/** Works out a container's fields and command line as they will be in the running pod. */
import type { Config, Entrypoint } from '../config/config';
import { TRIAL_NAME_VARIABLE } from '../katib/command/words';
import type { StrictReader } from '../krm/strict-reader';
import {
  isAbsent,
  type Json,
  type JsonMap,
  listAt,
  scalarText,
  stringAt,
  valueAt,
} from '../text/json';
import { applyRawPatch, lastOfEachName, mergeLayers } from './merge';
import type { ContainerPlace, Pod } from './pod';

export interface Command {
  /** The whole command line, or only `args` if the start of the line is not known. */
  items: string[];
  /**
   * The leading items that are not written in the template, such as the image's entrypoint. A wrapper
   * takes their place, so they have to be written out after it.
   */
  inherited: string[];
  /** The trailing items that are not written in the template, as when a runtime gives the `args`. */
  inheritedArgs: string[];
  /** `items` is the whole command line that will run. */
  isKnown: boolean;
  /** The last item is a Tekton step's `script`, which has to move to `args` when a wrapper is added. */
  endsInScript?: true;
}

/** A container as it will run, from the template, the runtime, the job's patches and the `entrypoints` setting. */
export interface EffectiveContainer extends ContainerPlace {
  fields: JsonMap;
  env: Json[];
  command: Command;
}

export function effectiveContainer(
  reader: StrictReader,
  pod: Pod,
  { name, path, base, patches = [] }: ContainerPlace,
  config: Config,
): EffectiveContainer {
  const written = reader.map(path);
  const fields = patches.reduce(applyRawPatch, mergeLayers([base, written]));
  const readPart = (field: 'command' | 'args'): CommandPart =>
    isAbsent(written[field])
      ? { items: listAt(base, field).map(scalarText), isInherited: true }
      : { items: reader.strings([...path, field]), isInherited: false };
  const env = lastOfEachName(
    listAt(base, 'env'),
    reader.list([...path, 'env']),
    ...patches.map((patch) => listAt(patch, 'env')),
  );
  const entrypoint = findEntrypoint(stringAt(fields, 'image') ?? '', config);
  // A Tekton step can have a `script`, or a `ref` to a StepAction, in place of a command.
  const command = isAbsent(written.script ?? written.ref)
    ? buildCommand(readPart('command'), readPart('args'), entrypoint)
    : commandOfTektonScript(fields, env);
  const isKnown = command.isKnown && !pod.hasOperatorCommand;
  return { name, path, fields, env, command: { ...command, isKnown } };
}

/** How Tekton runs a script that has no `#!` line. */
const DEFAULT_INTERPRETER = '/bin/sh -e';
/** sh, bash, dash or ash, perhaps started through `env`, and with no flags but `-e`, `-u` and `-x`. */
const SHELL_INTERPRETER = /^(?:\S*\/env )?(?:\S*\/)?(?:ba|da|a)?sh(?: -[eux]+)?$/;

/**
 * Tekton runs a step's `script` from a file. This gives a command of the form `sh -c SCRIPT` that does
 * the same. The command is unknown where that form could behave differently.
 */
function commandOfTektonScript(step: JsonMap, env: readonly Json[]): Command {
  const script = scalarText(step.script);
  const interpreter = /^\s*#!\s*(.*)/.exec(script)?.[1]?.trim() ?? DEFAULT_INTERPRETER;
  const isShellScript = script !== '' && SHELL_INTERPRETER.test(interpreter);
  const hasArgs = listAt(step, 'args').length > 0;
  if (!isShellScript || hasArgs || wouldBeExpanded(script, step, env)) {
    return { items: [], inherited: [], inheritedArgs: [], isKnown: false };
  }
  const inherited = [...interpreter.split(' '), '-c'];
  const items = [...inherited, script];
  return { items, inherited, inheritedArgs: [], isKnown: true, endsInScript: true };
}

/** In an argument, Kubernetes replaces `$$`, and `$(NAME)` if the container has such a variable. */
function wouldBeExpanded(text: string, container: JsonMap, env: readonly Json[]): boolean {
  const mayBeDefined = (name: string) =>
    !isAbsent(container.envFrom) ||
    name === TRIAL_NAME_VARIABLE ||
    env.some((variable) => valueAt(variable, 'name') === name);
  const references = [...text.matchAll(/\$\$|\$\((\w+)\)/g)];
  return references.some(([, name]) => name === undefined || mayBeDefined(name));
}

/** An image's entry in the `entrypoints` setting, by its full name, then without its digest, then without its tag. */
export function findEntrypoint(image: string, config: Config): Entrypoint | undefined {
  const withoutDigest = image.replace(/@.*$/, '');
  const repository = withoutDigest.replace(/:[^/:]*$/, '');
  const key = [image, withoutDigest, repository].find((candidate) =>
    Object.hasOwn(config.entrypoints, candidate),
  );
  return key === undefined ? undefined : config.entrypoints[key];
}

/** A container's `command` or `args`. */
interface CommandPart {
  items: string[];
  /** The items come from a runtime or from the job's defaults, and not from the container itself. */
  isInherited: boolean;
}

/**
 * Builds a command line by Kubernetes' rules: `command` replaces both the image's ENTRYPOINT and its
 * CMD, and `args` replaces only its CMD.
 */
export function buildCommand(
  command: CommandPart,
  args: CommandPart,
  image: Entrypoint | undefined,
): Command {
  const hasCommand = command.items.length > 0;
  const imageEntrypoint = image?.entrypoint ?? [];
  const imageCmd = args.items.length > 0 ? [] : (image?.cmd ?? []);
  const start = hasCommand ? command.items : [...imageEntrypoint, ...imageCmd];
  const items = [...start, ...args.items];
  return {
    items,
    inherited: hasCommand && !command.isInherited ? [] : start,
    inheritedArgs: args.isInherited ? args.items : [],
    isKnown: hasCommand || (image !== undefined && items.length > 0),
  };
}

/** The path, within a container, of the item at a position in its command line. */
export function pathOfCommandItem(
  position: number,
  command: readonly unknown[],
): [field: 'command' | 'args', index: number] {
  return position < command.length ? ['command', position] : ['args', position - command.length];
}
