/** Notes which lines of the generated scripts run, if SHELL_TRACE names a folder. It needs bash for `sh`. */
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = process.env.SHELL_TRACE;
const IS_SCRIPT = /^# katib-hydrate (?:wrapper|collector)/;
/** Lines that only give a script its shape. */
const RUNS_NOTHING =
  /^(?:$|#|exit # Never reached|(?:else|fi|done|esac|[(){}])(?: [^;]*)?$|\w+\(\) \{$|case .* in$|\S.*\) ;;$)/;

/** A word of a command, adapted, and with tracing turned on in its first line if it is a script of ours. */
export function traced(word, adapt) {
  if (!FOLDER || !IS_SCRIPT.test(word)) return adapt(word);
  const name = join(FOLDER, randomUUID());
  writeFileSync(`${name}.sh`, word);
  return `exec 9>>${name}.trace; BASH_XTRACEFD=9 PS4='+$LINENO+ '; set -x ${adapt(word)}`;
}

/** The distinct lines of the traced scripts, and those of them that ran in none. */
export function coverageIn(folder) {
  const all = new Set();
  const ran = new Set();
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.sh'))) {
    const text = readFileSync(join(folder, name), 'utf8');
    // A program in quotes is one word of the line before.
    const lines = text
      .replace(/(?<=-e?c ')(?:if True:)?\n[^']*'.*/g, (program) => program.replace(/.+/g, ''))
      // A test's database manager has another port each time.
      .replace(/:[0-9A-F]{4} /g, ':PORT ')
      .split('\n')
      .map((line) => line.trim());
    for (const line of lines.filter((one) => !RUNS_NOTHING.test(one))) all.add(line);
    const trace = readFileSync(join(folder, name.replace(/sh$/, 'trace')), 'latin1');
    for (const [, number] of trace.matchAll(/^\++(\d+)\+ /gm)) ran.add(lines[Number(number) - 1]);
  }
  return { lines: all.size, missed: [...all].filter((line) => !ran.has(line)) };
}
