/** The commands, except for `lock`. Each takes the words after its name on the command line, and returns the exit code. */
import { loadConfig, readConfigFile } from '../config/load';
import { CODES, isCode } from '../findings/catalogue';
import { fail, type Finding, findingFromError, hasErrors } from '../findings/finding';
import { didYouMean } from '../findings/did-you-mean';
import type { StoredResource } from '../krm/stored-resource';
import { outputParts, previewOnStream, runOnResourceList, runOnStream } from '../pipeline';
import { policyStream } from '../policy/objects';
import { type Arguments, INPUT_FLAGS, parseArguments, UsageError } from './arguments';
import { codeList, explanation } from './help';
import { readFilesOfCommand } from './input/command-line';
import { describeSystemError, readInput } from './input/files';
import { groupByTeam } from './input/teams';
import { unifiedDiff } from './output/diff';
import { writeFolder } from './output/folder';
import { layOut } from './output/layouts';
import { formatCheckOutput, formatFindings, isShownByEveryCommand } from './report';
import { isTerminal, STDERR, STDIN, STDOUT, writeAll } from './streams';

const usesColour = (descriptor: number) =>
  isTerminal(descriptor) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export function print(text: string): void {
  try {
    writeAll(STDOUT, text);
  } catch (error) {
    fail('unwritable-output', { file: 'stdout' }, { problem: describeSystemError(error) });
  }
}

/** Prints the findings that need attention. They go to stderr, which is all that kustomize shows of a function's messages. */
export function reportAndGetExitCode(findings: readonly Finding[]): number {
  const shown = findings.filter(isShownByEveryCommand);
  if (shown.length > 0) writeAll(STDERR, formatFindings(shown, usesColour(STDERR)));
  return hasErrors(findings) ? 1 : 0;
}

export function runKrmFunction(): number {
  if (isTerminal(STDIN)) throw new UsageError('Give a command, or pipe a ResourceList to stdin.');
  const { output, findings } = runOnResourceList(readInput('-'));
  print(output);
  return reportAndGetExitCode(findings);
}

/** Runs as a legacy kustomize exec plugin: the config is a file, and the objects are a plain stream. */
export function runLegacyPlugin(config: StoredResource): number {
  const inputs = [readInput('-')];
  const { written, findings } = runOnStream(inputs, { config, keepLocal: true });
  outputParts(written, inputs).forEach(print);
  return reportAndGetExitCode(findings);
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
  const isRevert = args.settings.findLast(({ key }) => key === 'revert')?.value === 'true';
  // A revert takes generated text out of the files as they are, even those of a chart or an overlay.
  const { inputs, options } = readFilesOfCommand(args, { readsUnbuiltFolders: isRevert });
  if (hasErrors(options.inputFindings)) return reportAndGetExitCode(options.inputFindings);
  const { written, tier, findings } = runOnStream(inputs, { ...options, inPlace: args.diff });
  const exitCode = reportAndGetExitCode(findings);
  if (exitCode !== 0 || !tier) return exitCode;
  if (args.output !== undefined) writeFolder(args.output, layOut(written, args.layout, tier));
  else if (args.diff) print(unifiedDiff(written, inputs));
  else outputParts(written, inputs).forEach(print);
  return 0;
}

export function preview(words: string[]): number {
  const args = parseArguments('preview', words, [...INPUT_FLAGS, 'param']);
  const { inputs, options } = readFilesOfCommand(args);
  if (hasErrors(options.inputFindings)) return reportAndGetExitCode(options.inputFindings);
  const { output, findings } = previewOnStream(inputs, options, args.params);
  print(output);
  return reportAndGetExitCode(findings);
}

export function check(words: string[]): number {
  const args = parseArguments('check', words, [...INPUT_FLAGS, 'format', 'against']);
  const findings = findingsOfCheck(args);
  print(formatCheckOutput(findings, args.format, usesColour(STDOUT)));
  return findings.every(({ severity }) => severity === 'info') ? 0 : 1;
}

/** Unreadable input is returned as a finding too, so that it is printed in the format that was asked for. */
function findingsOfCheck(args: Arguments): Finding[] {
  try {
    const { inputs, options } = readFilesOfCommand(args);
    // These are about folders that were left out. A check loses nothing by that, so they are only infos.
    const { inputFindings } = options;
    const inputInfos = inputFindings.map((found): Finding => ({ ...found, severity: 'info' }));

    const teams = options.config ? [inputs] : groupByTeam(inputs);
    const findings = teams.flatMap((files, index) => {
      // The infos go with the first team only, so that each is printed once.
      const teamOptions = {
        ...options,
        inputFindings: index === 0 ? inputInfos : [],
        isCheck: true,
      };
      return runOnStream(files, teamOptions).findings;
    });
    // If the folders that were left out were all that there was to check, their errors stand.
    const wasAllLeftOut = findings[0]?.code === 'empty-input' && hasErrors(inputFindings);
    return wasAllLeftOut ? inputFindings : findings;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    return [findingFromError(error)];
  }
}

export function policy(words: string[]): number {
  const args = parseArguments('policy', words, ['config', 'set']);
  if (args.positionals.length > 0) throw new UsageError('The policy command takes no files.');
  const config = args.config === undefined ? undefined : readConfigFile(readInput(args.config));
  print(policyStream(loadConfig(config, args.settings)));
  return 0;
}

export function explain(words: string[]): number {
  const [code, extra] = parseArguments('explain', words, []).positionals;
  if (extra !== undefined) throw new UsageError('The explain command takes only one code.');
  if (code !== undefined && !isCode(code)) {
    throw new UsageError(`There is no finding "${code}"${didYouMean(code, CODES) || '.'}`);
  }
  print(code === undefined ? codeList() : explanation(code));
  return 0;
}
