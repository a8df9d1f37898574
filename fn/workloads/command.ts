import type { Config, Entrypoint } from '../config/config';
import { type Path, stringAt } from '../text/json';
import type { Shaped } from './shaped';

export interface Command {
  /** What the image contributes, to be written as the `command` that the container lacks. */
  fromImage: string[];
  /** The whole command line, or only `args` if it is not known. */
  items: string[];
  isKnown: boolean;
}

export function entrypointOf(image: string, config: Config): Entrypoint | undefined {
  const repository = image.replace(/@.*$/, '').replace(/:[^/:]*$/, '');
  const key = [image, image.replace(/@.*$/, ''), repository].find((candidate) =>
    Object.hasOwn(config.entrypoints, candidate),
  );
  return key === undefined ? undefined : config.entrypoints[key];
}

/** What a container runs, by Kubernetes' rules for `command` and `args` against ENTRYPOINT and CMD. */
export function commandOf(shaped: Shaped, container: Path, config: Config): Command {
  const command = shaped.strings([...container, 'command']);
  const args = shaped.strings([...container, 'args']);
  if (command.length > 0) return { fromImage: [], items: [...command, ...args], isKnown: true };
  const image = entrypointOf(stringAt(shaped.map(container), 'image') ?? '', config);
  const fromImage = [...(image?.entrypoint ?? []), ...(args.length > 0 ? [] : (image?.cmd ?? []))];
  const items = [...fromImage, ...args];
  return { fromImage, items, isKnown: image !== undefined && items.length > 0 };
}

/** Where a container has an item of its command line, given its `command`. */
export function itemAt(
  position: number,
  command: readonly unknown[],
): ['command' | 'args', number] {
  return position < command.length ? ['command', position] : ['args', position - command.length];
}
