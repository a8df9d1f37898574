/** Each command returns its exit code. */
import { configIn, loadConfig } from '../config/load';
import { CODES, isCode } from '../findings/catalogue';
import { fail, type Finding, findingOf, hasErrors } from '../findings/finding';
import { didYouMean } from '../findings/suggestion';
import type { StoredResource } from '../krm/stored-resource';
import { outputParts, previewOnStream, runOnResourceList, runOnStream } from '../pipeline';
import { policyStream } from '../policy/objects';
import { type Arguments, INPUT_FLAGS, parseArguments, UsageError } from './arguments';
import { codeList, explanation } from './help';
import { readArguments } from './input/command-line';
import { readInput, systemProblem } from './input/files';
import { byTeam } from './input/teams';
import { unifiedDiff } from './output/diff';
import { writeFolder } from './output/folder';
import { layOut } from './output/layouts';
import { findingsText, needsAttention, report } from './report';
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

/** These go to stderr, which is all that kustomize shows. */
export function conclude(findings: readonly Finding[]): number {
  const shown = findings.filter(needsAttention);
  if (shown.length > 0) writeAll(STDERR, findingsText(shown, usesColour(STDERR)));
  return hasErrors(findings) ? 1 : 0;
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
    'diff',
    'output',
    'layout',
  ]);
  if (command === 'revert') args.settings.push({ key: 'revert', value: 'true', place: {} });
  const reverts = args.settings.findLast(({ key }) => key === 'revert')?.value === 'true';
  const { inputs, options } = readArguments(args, reverts);
  if (hasErrors(options.inputFindings)) return conclude(options.inputFindings);
  const { written, tier, findings } = runOnStream(inputs, { ...options, inPlace: args.diff });
  const status = conclude(findings);
  if (status !== 0 || !tier) return status;
  if (args.output !== undefined) writeFolder(args.output, layOut(written, args.layout, tier));
  else if (args.diff) print(unifiedDiff(written, inputs));
  else outputParts(written, inputs).forEach(print);
  return 0;
}

export function preview(words: string[]): number {
  const args = parseArguments('preview', words, [...INPUT_FLAGS, 'param']);
  const { inputs, options } = readArguments(args);
  if (hasErrors(options.inputFindings)) return conclude(options.inputFindings);
  const { output, findings } = previewOnStream(inputs, options, args.params);
  print(output);
  return conclude(findings);
}

export function check(words: string[]): number {
  const args = parseArguments('check', words, [...INPUT_FLAGS, 'format', 'against']);
  const findings = findingsOf(args);
  print(report(findings, args.format, usesColour(STDOUT)));
  return findings.every(({ severity }) => severity === 'info') ? 0 : 1;
}

/** Even unreadable input is reported in the format that was asked for. */
function findingsOf(args: Arguments): Finding[] {
  try {
    const { inputs, options } = readArguments(args);
    const leftOut = options.inputFindings;
    // A check loses nothing by passing over a folder, unless that was all there was to check.
    const inputFindings = leftOut.map((found): Finding => ({ ...found, severity: 'info' }));
    const teams = options.config ? [inputs] : byTeam(inputs);
    const findings = teams.flatMap((files, index) => {
      const given = { ...options, inputFindings: index === 0 ? inputFindings : [], isCheck: true };
      return runOnStream(files, given).findings;
    });
    return findings[0]?.code === 'empty-input' && hasErrors(leftOut) ? leftOut : findings;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return [findingOf(error)];
  }
}

export function policy(words: string[]): number {
  const args = parseArguments('policy', words, ['config', 'set']);
  if (args.positionals.length > 0) throw new UsageError('policy takes no input');
  const config = args.config === undefined ? undefined : configIn(readInput(args.config));
  print(policyStream(loadConfig(config, args.settings)));
  return 0;
}

export function explain(words: string[]): number {
  const [code, extra] = parseArguments('explain', words, []).positionals;
  if (extra !== undefined) throw new UsageError('explain takes one code');
  if (code !== undefined && !isCode(code))
    throw new UsageError(`there is no finding "${code}"${didYouMean(code, CODES)}`);
  print(code === undefined ? codeList() : explanation(code));
  return 0;
}
