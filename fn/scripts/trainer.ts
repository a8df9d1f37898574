/** The wrapper around the user's command, which follows the script as its arguments. */
import { EXACT } from '../katib/command/invocation';
import type { Handover, WrapperPlan } from '../plan/plan';
import { memoizeByValue } from '../text/memoize';
import { callOf, dropOwnShell, EXIT_ON_SIGNAL, plainRun, supervised } from './call';
import {
  LAST_LINE,
  markCompleted,
  nameStateFiles,
  NOT_STORED,
  state,
  WRAPPER_TITLE,
} from './protocol';
import { proxyLines } from './proxy';
import { rewritable } from './rewritable';
import { commandFor, ifThen, type Lines, part, quoted, script } from './shell';

const TRAIN = 'Run the command, and pass signals on to it.';

export const wrapperCommand = memoizeByValue((wrapper: WrapperPlan): readonly string[] =>
  commandFor(trainerScript(wrapper)),
);

export function trainerScript(wrapper: WrapperPlan): string {
  const { invocation, proxy, handover, isRewritten } = wrapper;
  const title = `# ${WRAPPER_TITLE}: runs the command that follows this script`;
  if (isRewritten) return script([`${title}.`, rewritable(wrapper)]);
  const start = [proxy.wait && EXIT_ON_SIGNAL, proxyLines(proxy)];
  if (!handover) {
    const run = plainRun(callOf(invocation, wrapper), wrapper);
    return script([`${title}.`, start, part(TRAIN, dropOwnShell(invocation), run)]);
  }
  return script([
    `${title},`,
    '# and succeeds only once the collector has stored its metrics.',
    nameStateFiles(handover),
    start,
    unlessPrimary(wrapper),
    handover.restartsInPlace && afterRestart(),
    handover.format === 'output' && copyOutput(wrapper, handover),
    training(wrapper, handover),
    report(handover),
  ]);
}

function unlessPrimary(wrapper: WrapperPlan): Lines {
  const differs = wrapper.primaryLabels.map(
    ({ holder, value }) => `[ "$${holder}" != ${quoted(value)} ]`,
  );
  if (differs.length === 0) return [];
  const call = callOf(EXACT, wrapper);
  return part(
    'Only a pod with the primaryPodLabels has a collector to wait for.',
    ifThen(differs.join(' || '), wrapper.proxy.quit ? plainRun(call, wrapper) : [`exec ${call}`]),
  );
}

function afterRestart(): Lines {
  return part(
    'After a restart, train again unless the metrics are already stored.',
    `[ -e ${state('reported')} ] && exit 0`,
    'rm -f "$handover".*',
  );
}

/** Descriptor 3 leads to the metrics file and the log, and descriptor 4 past the metrics file. */
function copyOutput({ collectsLastCommand }: WrapperPlan, { path }: Handover): Lines {
  const [pipe, wide, file] = [state('pipe'), state('wide'), quoted(path)];
  return [
    part(
      'Copy the output to the metrics file, through a pipe that reopening cannot truncate.',
      `mkfifo ${pipe}${collectsLastCommand ? ` ${wide}` : ''} || exit`,
      `: >${file}`,
    ),
    collectsLastCommand && [
      "# That file gets the script's last command alone, as under Katib. This one gets all.",
      `tee ${state('all')} <${wide} &`,
      `exec 4>${wide}`,
    ],
    `tee -a ${file} <${pipe} ${collectsLastCommand ? '>&4 ' : ''}&`,
    `exec 3>${pipe}`,
  ];
}

function training(wrapper: WrapperPlan, { format }: Handover): Lines {
  const { invocation, collectsLastCommand } = wrapper;
  const isLogged = format === 'output';
  const call = collectsLastCommand
    ? `${callOf(invocation, wrapper, ' >$handover.pipe 2>&1')} >&4 2>&4 3>&- 4>&-`
    : `${callOf(invocation, wrapper)}${isLogged ? ' >&3 2>&3 3>&-' : ''}`;
  return [
    part(TRAIN, dropOwnShell(invocation), supervised(call, true)),
    part(
      'A command that failed, or was told to stop, has nothing to report.',
      '[ "$code" = 0 ] && [ -n "$stopped" ] && code=143',
      ifThen('[ "$code" != 0 ]', [
        isLogged && 'sleep 1 # Lets its last words reach the log.',
        `echo >${state('failed')}`,
        'exit "$code"',
      ]),
    ),
  ];
}

function report(handover: Handover): Lines {
  const { format, timeoutSeconds, messagePath } = handover;
  return [
    part(
      'Ask the collector to report, and succeed only once it has.',
      EXIT_ON_SIGNAL,
      format === 'output' && `printf '\\n${LAST_LINE}\\n' >&3`,
      markCompleted(handover),
      `echo >${state('trained')}`,
      `deadline=$(($(date +%s) + ${timeoutSeconds}))`,
      `while [ -e ${state('trained')} ] && [ "$(date +%s)" -le "$deadline" ]; do`,
      '  sleep 0.1',
      'done',
      `[ -e ${state('reported')} ] && exit 0`,
    ),
    part(
      'No report was made: say why, and fail.',
      `why=$(cat ${state('error')} 2>/dev/null)`,
      `[ -n "$why" ] || why='no answer from the collector in ${timeoutSeconds} s'`,
      `echo "${NOT_STORED}: $why" | tee ${quoted(messagePath)}`,
      'exit 1',
    ),
  ];
}
