/** What a container really runs. */
import type { Config, Entrypoint } from '../config/config';
import { TRIAL_NAME_VARIABLE } from '../katib/command/words';
import type { StrictReader } from '../krm/strict-reader';
import { asText, at, isAbsent, type Json, type JsonMap, listAt, stringAt } from '../text/json';
import { lastOfEachName, merged, withRawPatch } from './merge';
import type { ContainerPlace, Pod } from './pod';

export interface Command {
  /** The whole command line, or only `args` if it is not known. */
  items: string[];
  /** The first of the items, which the template does not spell out. A wrapper has to write them. */
  inherited: string[];
  /** Likewise the last of them, where a runtime gives the `args`. */
  inheritedArgs: string[];
  isKnown: boolean;
  /** The last item is a Tekton step's `script`, which a wrapper has to move to `args`. */
  endsInScript?: true;
}

/** A container as it will run, from the template, the runtime, the job's patches and `entrypoints`. */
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
  const own = reader.map(path);
  const fields = patches.reduce(withRawPatch, merged([base, own]));
  const part = (field: string): Part =>
    isAbsent(own[field])
      ? { items: listAt(base, field).map(asText), isInherited: true }
      : { items: reader.strings([...path, field]), isInherited: false };
  const env = lastOfEachName(
    listAt(base, 'env'),
    reader.list([...path, 'env']),
    ...patches.map((patch) => listAt(patch, 'env')),
  );
  const image = entrypointOf(stringAt(fields, 'image') ?? '', config);
  const command = isAbsent(own.script ?? own.ref)
    ? commandOf(part('command'), part('args'), image)
    : scriptCommand(fields, env);
  const isKnown = command.isKnown && !pod.hasOperatorCommand;
  return { name, path, fields, env, command: { ...command, isKnown } };
}

/** Tekton runs a step's `script` from a file. A shell's runs the same as an argument, unless Kubernetes would expand it. */
function scriptCommand({ script, args, envFrom }: JsonMap, env: readonly Json[]): Command {
  const text = asText(script);
  const shebang = /^\s*#!\s*(.*)/.exec(text)?.[1]?.trim() ?? '/bin/sh -e';
  const isDefined = (name: string) =>
    !isAbsent(envFrom) ||
    name === TRIAL_NAME_VARIABLE ||
    env.some((own) => at(own, 'name') === name);
  const isExpanded = [...text.matchAll(/\$\$|\$\((\w+)\)/g)].some(
    ([, name]) => name === undefined || isDefined(name),
  );
  const isShell = /^(?:\S*\/env )?(?:\S*\/)?(?:ba|da|a)?sh(?: -[eux]+)?$/.test(shebang);
  if (text === '' || !isShell || isExpanded || listAt(args).length > 0)
    return { items: [], inherited: [], inheritedArgs: [], isKnown: false };
  const inherited = [...shebang.split(' '), '-c'];
  const items = [...inherited, text];
  return { items, inherited, inheritedArgs: [], isKnown: true, endsInScript: true };
}

export function entrypointOf(image: string, config: Config): Entrypoint | undefined {
  const repository = image.replace(/@.*$/, '').replace(/:[^/:]*$/, '');
  const key = [image, image.replace(/@.*$/, ''), repository].find((candidate) =>
    Object.hasOwn(config.entrypoints, candidate),
  );
  return key === undefined ? undefined : config.entrypoints[key];
}

/** A container's `command` or `args`. */
interface Part {
  items: string[];
  isInherited: boolean;
}

/** Kubernetes' rules for `command` and `args` against ENTRYPOINT and CMD. */
export function commandOf(command: Part, args: Part, image: Entrypoint | undefined): Command {
  const hasCommand = command.items.length > 0;
  const ofImage = [
    ...(image?.entrypoint ?? []),
    ...(args.items.length > 0 ? [] : (image?.cmd ?? [])),
  ];
  const start = hasCommand ? command.items : ofImage;
  const items = [...start, ...args.items];
  return {
    items,
    inherited: hasCommand && !command.isInherited ? [] : start,
    inheritedArgs: args.isInherited ? args.items : [],
    isKnown: hasCommand || (image !== undefined && items.length > 0),
  };
}

/** Where a container has an item of its command line, given its `command`. */
export function itemAt(
  position: number,
  command: readonly unknown[],
): ['command' | 'args', number] {
  return position < command.length ? ['command', position] : ['args', position - command.length];
}
