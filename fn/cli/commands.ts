/** Each command returns its exit code. */
import { changedSince } from '../checks/against';
import { configIn } from '../config/load';
import { CODES, isCode } from '../findings/catalogue';
import { fail, type Finding, findingOf, hasErrors } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import type { Resource } from '../krm/resource';
import { readStream, type Input } from '../krm/stream';
import { outputParts, runOnResourceList, runOnStream, type StreamOptions } from '../pipeline';
import { type Arguments, parseArguments, UsageError } from './arguments';
import { unifiedDiff } from './output/diff';
import { writeFolder } from './output/folder';
import { codeList, explanation } from './help';
import { layOut } from './output/layouts';
import { findingText, report } from './report';
import { readInput, InputReader, systemProblem } from './input/inputs';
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

/** Warnings and errors go to stderr, which is all that kustomize shows. */
export function conclude(findings: readonly Finding[]): number {
  const shown = findings.filter(({ severity }) => severity !== 'info');
  if (shown.length > 0)
    writeAll(STDERR, shown.map((found) => findingText(found, usesColour(STDERR))).join(''));
  return hasErrors(findings) ? 1 : 0;
}

function inputsOf({ positionals, output }: Arguments): Input[] {
  if (positionals.length === 0 && isTerminal(STDIN))
    throw new UsageError('give a file or a folder, or pipe manifests in');
  return new InputReader(output).read(positionals.length > 0 ? positionals : ['-']);
}

function configOf({ config, settings }: Arguments): StreamOptions {
  return { config: config === undefined ? undefined : configIn(readInput(config)), settings };
}

export function krmFunction(): number {
  if (isTerminal(STDIN)) throw new UsageError('give a command, or a ResourceList on stdin');
  const { output, findings } = runOnResourceList(readInput('-'));
  print(output);
  return conclude(findings);
}

/** kustomize's older protocol: the config is a file, and the objects are a plain stream. */
export function legacyPlugin(config: Resource): number {
  const inputs = [readInput('-')];
  const { written, findings } = runOnStream(inputs, { config, keepLocal: true });
  outputParts(written, inputs).forEach(print);
  return conclude(findings);
}

export function render(words: string[], command: 'render' | 'revert'): number {
  const args = parseArguments(command, words, ['config', 'set', 'diff', 'output', 'layout']);
  if (command === 'revert') args.settings.push({ key: 'revert', value: 'true', place: {} });
  const inputs = inputsOf(args);
  const { written, findings } = runOnStream(inputs, configOf(args));
  const status = conclude(findings);
  if (status !== 0) return status;
  if (args.output !== undefined) writeFolder(args.output, layOut(written, args.layout));
  else if (args.diff) print(unifiedDiff(written));
  else outputParts(written, inputs).forEach(print);
  return 0;
}

export function check(words: string[]): number {
  const args = parseArguments('check', words, ['config', 'set', 'format', 'against']);
  const findings = findingsOf(args);
  print(report(findings, args.format, usesColour(STDOUT)));
  return findings.every(({ severity }) => severity === 'info') ? 0 : 1;
}

/** Even unreadable input is reported in the format that was asked for. */
function findingsOf(args: Arguments): Finding[] {
  try {
    const earlier =
      args.against === undefined
        ? undefined
        : readStream(new InputReader().read([args.against])).manifests;
    const moreChecks = earlier ? [changedSince(earlier.flatMap(({ resources }) => resources))] : [];
    const inputs = inputsOf({ ...args, output: args.against });
    return runOnStream(inputs, { ...configOf(args), parseAll: true, moreChecks }).findings;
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
