/** What a container really runs. */
import type { Config, Entrypoint } from '../config/config';
import type { StrictReader } from '../krm/strict-reader';
import { asText, at, isAbsent, type Json, type JsonMap, listAt, stringAt } from '../text/json';
import type { ContainerPlace, Pod } from './pod';

export interface Command {
  /** The whole command line, or only `args` if it is not known. */
  items: string[];
  /** The first of the items, which the template does not spell out. A wrapper has to write them. */
  inherited: string[];
  /** Likewise the last of them, where a runtime gives the `args`. */
  inheritedArgs: string[];
  isKnown: boolean;
}

/** A container as it will run, from the template, the runtime and `entrypoints`. */
export interface EffectiveContainer extends ContainerPlace {
  fields: JsonMap;
  env: Json[];
  command: Command;
}

export function effectiveContainer(
  reader: StrictReader,
  pod: Pod,
  { name, path, base = {} }: ContainerPlace,
  config: Config,
): EffectiveContainer {
  const own = reader.map(path);
  const fields = { ...base, ...own };
  const part = (field: string): Part =>
    isAbsent(own[field])
      ? { items: listAt(base, field).map(asText), isInherited: true }
      : { items: reader.strings([...path, field]), isInherited: false };
  const command = commandOf(
    part('command'),
    part('args'),
    entrypointOf(stringAt(fields, 'image') ?? '', config),
  );
  // A Tekton step with either of these may have no command.
  const isStepElsewhere = !isAbsent(own.script ?? own.ref);
  const env = reader.list([...path, 'env']);
  const isKept = (variable: Json) =>
    !env.some((other) => at(other, 'name') === at(variable, 'name'));
  return {
    name,
    path,
    fields,
    env: [...listAt(base, 'env').filter(isKept), ...env],
    command: {
      ...command,
      isKnown: command.isKnown && !pod.hasOperatorCommand && !isStepElsewhere,
    },
  };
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
function commandOf(command: Part, args: Part, image: Entrypoint | undefined): Command {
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
