/** A template's wrapper around the user's command, which follows the script as its arguments. */
import { EXACT } from '../katib/command/invocation';
import type { Handover, WrapperPlan } from '../plan/plan';
import { memoizeByValue } from '../text/memoize';
import { callOf, dropOwnShell, plainRun } from './call';
import { type Copy, copyOutput, END_OUTPUT, outputCheck } from './output';
import { IS_RUNNING } from './processes';
import {
  COLLECTOR_TITLE,
  folderWord,
  markCompleted,
  nameStateFiles,
  state,
  WRAPPER_TITLE,
} from './protocol';
import { proxyLines } from './proxy';
import { askForReport, exitUnlessTrained, failures, startAfresh } from './request';
import { rewritable } from './rewritable';
import { commandFor, ifThen, type Lines, part, quoted, script } from './shell';
import { awaitTrainer, EXIT_ON_SIGNAL, startTrainer } from './supervision';

const COLLECTOR_RUNS = `is_running '${COLLECTOR_TITLE}'`;

export const wrapperCommand = memoizeByValue((wrapper: WrapperPlan): readonly string[] =>
  commandFor(trainerScript(wrapper)),
);

export function trainerScript(wrapper: WrapperPlan): string {
  const { invocation, proxy, handover, isRewritten } = wrapper;
  const title = `# ${WRAPPER_TITLE}: runs the command that follows this script`;
  if (isRewritten) return script([`${title}.`, rewritable(wrapper)]);
  const start = [EXIT_ON_SIGNAL, proxyLines(proxy)];
  if (!handover) {
    const run = plainRun(callOf(invocation, wrapper), wrapper);
    return script([`${title}.`, start, dropOwnShell(invocation), run]);
  }
  const isOutput = handover.format === 'output';
  return script([
    `${title},`,
    '# and succeeds only once the collector has stored its metrics.',
    nameStateFiles(handover.stateFolder),
    start,
    unlessPrimary(wrapper),
    failures(quoted(handover.messagePath)),
    ifCollectorLeft(handover),
    startAfresh(isOutput && `true >${quoted(handover.path)}`),
    diesForGood(handover) && lookOutForCollector(),
    isOutput && copies(wrapper, handover),
    dropOwnShell(invocation),
    training(wrapper, isOutput),
    awaitTrainer({ notesStop: true }),
    exitUnlessTrained(isOutput),
    report(handover),
  ]);
}

function unlessPrimary(wrapper: WrapperPlan): Lines {
  const differs = wrapper.primaryLabels.map(
    ({ variable, value }) => `[ "$${variable}" != ${quoted(value)} ]`,
  );
  if (differs.length === 0) return [];
  const call = callOf(EXACT, wrapper);
  return part(
    'Only a pod with the primaryPodLabels has a collector to wait for.',
    ifThen(differs.join(' || '), wrapper.proxy.quit ? plainRun(call, wrapper) : [`exec ${call}`]),
  );
}

function diesForGood({ isSidecar, restartsInPlace }: Handover): boolean {
  return !isSidecar && !restartsInPlace;
}

/** The collector leaves `late` when it has waited too long for this container. */
function ifCollectorLeft(handover: Handover): Lines {
  const hasLeft = `[ -e ${state('late')} ]`;
  if (diesForGood(handover))
    return part(
      'Do not train if the collector has given up on this container.',
      `${hasLeft} && not_stored 'the collector left before the trainer started'`,
    );
  if (!handover.isSidecar || !handover.mayRestartSidecar) return [];
  const why =
    'a webhook took restartPolicy off the collector, so it is no sidecar. Set collector.mode: container';
  return part(
    'After a slow start the collector has left once, and a sidecar is back in a moment.',
    'seconds_late=0',
    `while ${hasLeft}; do`,
    `  [ $((seconds_late += 1)) -le 30 ] || not_stored ${quoted(why)}`,
    '  sleep 1',
    'done',
  );
}

function lookOutForCollector(): Lines {
  return [
    IS_RUNNING,
    part(
      'Nothing restarts the collector. This ends once it has been seen, and from then on its absence is final.',
      `until ${COLLECTOR_RUNS}; do sleep 0.2; done >/dev/null 2>&1 &`,
      'collector_lookout=$!',
    ),
  ];
}

/** Descriptor 3 leads to the metrics file and the log, and descriptor 4 past the metrics file. */
function copies({ collectsLastCommand }: WrapperPlan, { path }: Handover): Lines {
  const metrics: Copy = { pipe: 'output', file: quoted(path) };
  const all: Copy = { pipe: 'wide', file: state('all') };
  return [
    outputCheck(collectsLastCommand ? [metrics, all] : [metrics]),
    part(
      'Copy the output to the metrics file and this log, through a pipe that reopening cannot truncate.',
      collectsLastCommand && [
        "# The metrics file gets the script's last command alone, as under Katib. This file gets all.",
        copyOutput(all, 4),
      ],
      copyOutput(metrics, 3, collectsLastCommand ? '>&4' : ''),
    ),
  ];
}

function training(wrapper: WrapperPlan, isOutput: boolean): Lines {
  const { invocation, collectsLastCommand } = wrapper;
  if (!collectsLastCommand)
    return startTrainer(callOf(invocation, wrapper), isOutput ? '>&3 2>&3 3>&-' : '');
  const call = callOf(invocation, wrapper, ' >$handover.output 2>&1');
  return startTrainer(call, '>&4 2>&4 3>&- 4>&-');
}

function report(handover: Handover): Lines {
  const { format, folder, timeoutSeconds } = handover;
  const isOutput = format === 'output';
  return askForReport({
    timeoutSeconds,
    preparation: [
      isOutput && END_OUTPUT,
      format !== 'events' && `${markCompleted(folderWord(folder))} || cannot_write`,
    ],
    whileWaiting: [
      isOutput && 'check_output',
      diesForGood(handover) && [
        `kill -0 "$collector_lookout" 2>/dev/null || ${COLLECTOR_RUNS} ||`,
        `  [ ! -e ${state('trained')} ] || not_stored 'the collector has died'`,
      ],
    ],
  });
}
