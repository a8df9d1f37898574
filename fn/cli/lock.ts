/** The `lock` command. */
import { renameSync, statSync, writeFileSync } from 'node:fs';
import { fail } from '../findings/finding';
import { isActive } from '../inventory/inventory';
import type { StoredResource } from '../krm/stored-resource';
import { type Input, objectsIn } from '../krm/stream';
import { experimentsAmong, objectsOf } from '../memory/given';
import { LOCK_KIND, lockText } from '../memory/lock';
import { at } from '../text/json';
import { hasRecord } from '../undo/record';
import { parseArguments } from './arguments';
import { print } from './commands';
import { listingOf, manifestPaths } from './input/command-line';
import { systemProblem } from './input/files';
import { isTerminal, STDIN } from './streams';

/** Git's markers, with the common ancestor's lines where it shows them. */
const CONFLICT = /^(?:<{7}|>{7}).*\r?\n|^(?:\|{7}[^]*?^)?={7}\r?\n/gm;

export function lock(words: string[]): number {
  const args = parseArguments('lock', words, ['output', 'allow-empty']);
  const { positionals, output, 'allow-empty': allowEmpty } = args;
  const readsNothing = allowEmpty && positionals.length === 0 && isTerminal(STDIN);
  const listing = listingOf(...(readsNothing ? [] : manifestPaths(args)));
  const inputs = listing.inputs.map(withBothSides);
  const objects = allowEmpty ? objectsIn(inputs) : objectsOf({ ...listing, inputs });
  refuseSource(objects);
  const text = lockText(experimentsAmong(objects).filter((one) => one.name !== ''));
  if (output === undefined) print(text);
  else replaceFile(output, text, inputs);
  return 0;
}

/** A lock that git could not merge holds the Experiments of both branches. */
function withBothSides(input: Input): Input {
  const isMerged = input.text.includes(`kind: ${LOCK_KIND}`);
  return isMerged ? { ...input, text: input.text.replace(CONFLICT, '') } : input;
}

/** A lock of source would keep each Experiment from ever being hydrated. */
function refuseSource(objects: readonly StoredResource[]): void {
  if (objects.some(hasRecord)) return;
  const source = objects.find(
    (object) =>
      object.is('kubeflow.org', 'Experiment') &&
      isActive(object) &&
      at(object.stored, 'metadata', 'uid') === undefined,
  );
  if (source)
    fail('empty-memory', source.place(), { problem: 'it is neither hydrated nor from a cluster' });
}

/** In one step, since the render that feeds this command may still be reading the file. */
function replaceFile(file: string, text: string, sources: readonly Input[]): void {
  const staged = `${file}.${process.pid}.tmp`;
  try {
    const present = statSync(file, { throwIfNoEntry: false })?.mode ?? 0o666;
    const mode = sources.reduce((allowed, source) => allowed & (source.mode ?? allowed), present);
    writeFileSync(staged, text, { mode });
    renameSync(staged, file);
  } catch (error) {
    fail('unwritable-output', { file }, { problem: systemProblem(error) });
  }
}
