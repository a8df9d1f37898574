/** What a container really runs. */
import type { Config, Entrypoint } from '../config/config';
import type { StrictReader } from '../krm/strict-reader';
import { type Json, type JsonMap, stringAt } from '../text/json';
import type { ContainerPlace, Pod } from './pod';

export interface Command {
  /** The whole command line, or only `args` if it is not known. */
  items: string[];
  /** The first of the items, which the template does not spell out. A wrapper has to write them. */
  inherited: string[];
  isKnown: boolean;
}

/** A container as it will run, from the template and `entrypoints`. */
export interface EffectiveContainer extends ContainerPlace {
  fields: JsonMap;
  env: Json[];
  command: Command;
}

export function effectiveContainer(
  reader: StrictReader,
  pod: Pod,
  { name, path }: ContainerPlace,
  config: Config,
): EffectiveContainer {
  const fields = reader.map(path);
  const command = commandOf(
    reader.strings([...path, 'command']),
    reader.strings([...path, 'args']),
    entrypointOf(stringAt(fields, 'image') ?? '', config),
  );
  return {
    name,
    path,
    fields,
    env: reader.list([...path, 'env']),
    command: { ...command, isKnown: command.isKnown && !pod.hasOperatorCommand },
  };
}

export function entrypointOf(image: string, config: Config): Entrypoint | undefined {
  const repository = image.replace(/@.*$/, '').replace(/:[^/:]*$/, '');
  const key = [image, image.replace(/@.*$/, ''), repository].find((candidate) =>
    Object.hasOwn(config.entrypoints, candidate),
  );
  return key === undefined ? undefined : config.entrypoints[key];
}

/** Kubernetes' rules for `command` and `args` against ENTRYPOINT and CMD. */
function commandOf(command: string[], args: string[], image: Entrypoint | undefined): Command {
  if (command.length > 0) return { items: [...command, ...args], inherited: [], isKnown: true };
  const inherited = [...(image?.entrypoint ?? []), ...(args.length > 0 ? [] : (image?.cmd ?? []))];
  const items = [...inherited, ...args];
  return { items, inherited, isKnown: image !== undefined && items.length > 0 };
}

/** Where a container has an item of its command line, given its `command`. */
export function itemAt(
  position: number,
  command: readonly unknown[],
): ['command' | 'args', number] {
  return position < command.length ? ['command', position] : ['args', position - command.length];
}
