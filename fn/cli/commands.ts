/** Each command returns its exit code. */

import { relative } from 'node:path';
import { configIn } from '../config/load';
import { CODES, isCode } from '../findings/catalogue';
import { fail, Failure, type Finding, findingOf, hasErrors } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import type { StoredResource } from '../krm/stored-resource';
import type { Input } from '../krm/stream';
import { outputParts, runOnResourceList, runOnStream, type StreamOptions } from '../pipeline';
import { type Arguments, INPUT_FLAGS, parseArguments, UsageError } from './arguments';
import { unifiedDiff } from './output/diff';
import { writeFolder } from './output/folder';
import { codeList, explanation } from './help';
import { layOut } from './output/layouts';
import { findingsText, report } from './report';
import { experimentsWrittenTo, withoutEarlierRenders } from './input/earlier-renders';
import { reading, readInput, systemProblem } from './input/files';
import { readPaths } from './input/inputs';
import { isTerminal, STDERR, STDIN, STDOUT, writeAll } from './streams';

const usesColour = (descriptor: number) =>
  isTerminal(descriptor) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export function print(text: string): void {
  try {
    writeAll(STDOUT, text);
  } catch (error) {
    fail('unwritable-output', { file: 'stdout' }, { problem: systemProblem(error) });
  }
}

/** These go to stderr, which is all that kustomize shows. Whoever has just changed the config must hear of what is kept. */
export function conclude(findings: readonly Finding[]): number {
  const shown = findings.filter(
    ({ severity, code }) => severity !== 'info' || code === 'live-experiment-kept',
  );
  if (shown.length > 0) writeAll(STDERR, findingsText(shown, usesColour(STDERR)));
  return hasErrors(findings) ? 1 : 0;
}

/** `leftOut` tells of the folders that were passed over. Only `revert` takes a built one as it is. */
export function inputsOf(
  args: Arguments,
  readsBuilt = false,
): { inputs: Input[]; leftOut: Finding[] } {
  const { positionals, exclude, output, against, context, keep } = args;
  if (positionals.length === 0 && isTerminal(STDIN))
    throw new UsageError('give a file or a folder, or pipe manifests in');
  const built: Finding[] = [];
  const { inputs, findings } = withoutEarlierRenders(
    readPaths(positionals.length > 0 ? positionals : ['-'], {
      exclude,
      reserved: [output, ...against, ...context, ...keep],
      onBuilt: readsBuilt ? undefined : (found) => built.push(found),
    }),
    positionals,
  );
  return { inputs, leftOut: [...built, ...findings] };
}

export function optionsOf(args: Arguments): StreamOptions {
  const { config, settings, allowEmpty, namespace, force, output } = args;
  const written =
    output === undefined ? undefined : reading(output, () => experimentsWrittenTo(output));
  // The first render into a folder has nothing to keep.
  const isFirst = (path: string) =>
    output !== undefined && written?.length === 0 && relative(path, output) === '';
  const listing = (name: string) => ({
    name: name === '-' ? 'stdin' : name,
    inputs: readPaths([name]),
  });
  return {
    config: config === undefined ? undefined : configIn(readInput(config)),
    settings,
    allowEmpty,
    namespace,
    force,
    context: readPaths(args.context, { onBuilt: refuse }),
    against: args.against.map(listing),
    keep: args.keep.filter((path) => !isFirst(path)).map(listing),
    output: written,
  };
}

function refuse(found: Finding): never {
  throw new Failure(found);
}

export function krmFunction(): number {
  if (isTerminal(STDIN)) throw new UsageError('give a command, or a ResourceList on stdin');
  const { output, findings } = runOnResourceList(readInput('-'));
  print(output);
  return conclude(findings);
}

/** kustomize's older protocol: the config is a file, and the objects are a plain stream. */
export function legacyPlugin(config: StoredResource): number {
  const inputs = [readInput('-')];
  const { written, findings } = runOnStream(inputs, { config, keepLocal: true });
  outputParts(written, inputs).forEach(print);
  return conclude(findings);
}

export function render(words: string[], command: 'render' | 'revert'): number {
  const args = parseArguments(command, words, [
    ...INPUT_FLAGS,
    'force',
    'keep',
    'diff',
    'output',
    'layout',
  ]);
  if (command === 'revert') args.settings.push({ key: 'revert', value: 'true', place: {} });
  const reverts = args.settings.findLast(({ key }) => key === 'revert')?.value === 'true';
  const { inputs, leftOut } = inputsOf(args, reverts);
  if (hasErrors(leftOut)) return conclude(leftOut);
  const { written, tier, findings } = runOnStream(inputs, {
    ...optionsOf(args),
    ofSearch: leftOut,
    inPlace: args.diff,
  });
  const status = conclude(findings);
  if (status !== 0 || !tier) return status;
  if (args.output !== undefined) writeFolder(args.output, layOut(written, args.layout, tier));
  else if (args.diff) print(unifiedDiff(written, inputs));
  else outputParts(written, inputs).forEach(print);
  return 0;
}

export function check(words: string[]): number {
  const args = parseArguments('check', words, [...INPUT_FLAGS, 'format', 'against', 'keep']);
  const findings = findingsOf(args);
  print(report(findings, args.format, usesColour(STDOUT)));
  return findings.every(({ severity }) => severity === 'info') ? 0 : 1;
}

/** Even unreadable input is reported in the format that was asked for. */
function findingsOf(args: Arguments): Finding[] {
  try {
    const { inputs, leftOut } = inputsOf(args);
    // A check loses nothing by passing over a folder, unless that was all there was to check.
    const ofSearch = leftOut.map((found): Finding => ({ ...found, severity: 'info' }));
    const { findings } = runOnStream(inputs, {
      ...optionsOf(args),
      ofSearch,
      isCheck: true,
    });
    return findings[0]?.code === 'empty-input' && hasErrors(leftOut) ? leftOut : findings;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return [findingOf(error)];
  }
}

export function explain(words: string[]): number {
  const [code, extra] = parseArguments('explain', words, []).positionals;
  if (extra !== undefined) throw new UsageError('explain takes one code');
  if (code !== undefined && !isCode(code))
    throw new UsageError(`there is no finding "${code}"${didYouMean(code, CODES)}`);
  print(code === undefined ? codeList() : explanation(code));
  return 0;
}
