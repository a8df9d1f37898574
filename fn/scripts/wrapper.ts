/**
 * The wrapper's script in a hydrated template. It gets the user's command as its arguments, and runs it.
 * As the plan says, it also waits for Istio's proxy, has the collector report, and quits the proxy.
 */
import { EXACT } from '../katib/command/invocation';
import type { Handover, WrapperPlan } from '../plan/plan';
import { memoizeByValue } from '../text/memoize';
import { dropOwnShell, invokeCommand, runAndExit } from './call';
import { copyOutput, defineCheckOutput, MARK_END_OF_OUTPUT, type OutputCopy } from './output';
import { DEFINE_IS_RUNNING } from './processes';
import {
  COLLECTOR_TITLE,
  markCompleted,
  quotedFolder,
  setStateFilePrefix,
  stateFile,
  WRAPPER_TITLE,
} from './protocol';
import { proxySteps } from './proxy';
import {
  askForReport,
  defineFailureFunctions,
  exitUnlessTrained,
  resetAfterRestart,
} from './request';
import { rewritableWrapper } from './rewritable';
import { ifThen, joinLines, type Lines, quoted, section, shellCommand } from './shell';
import { awaitTrainer, EXIT_ON_SIGNAL, startTrainer } from './supervision';

const IS_COLLECTOR_RUNNING = `is_running '${COLLECTOR_TITLE}'`;

/** Gives the items that go in front of the user's command. */
export const wrapperCommand = memoizeByValue((wrapper: WrapperPlan): readonly string[] =>
  shellCommand(wrapperScript(wrapper)),
);

export function wrapperScript(wrapper: WrapperPlan): string {
  const { invocation, proxy, handover, isRewritten } = wrapper;
  const title = `# ${WRAPPER_TITLE}: runs the command that follows this script`;
  if (isRewritten) return joinLines([`${title}.`, rewritableWrapper(wrapper)]);
  const start = [EXIT_ON_SIGNAL, proxySteps(proxy)];
  if (!handover) {
    // No generated collector waits for this wrapper.
    const run = runAndExit(invokeCommand(invocation, wrapper), wrapper);
    return joinLines([`${title}.`, start, dropOwnShell(invocation), run]);
  }
  const isOutput = handover.format === 'output';
  return joinLines([
    `${title},`,
    '# and succeeds only once the collector has stored its metrics.',
    setStateFilePrefix(handover.stateFolder),
    start,
    skipReportUnlessPrimary(wrapper),
    defineFailureFunctions(quoted(handover.messagePath)),
    handleLateStart(handover),
    resetAfterRestart(isOutput && `true >${quoted(handover.path)}`),
    isOutput && copyOutputToFiles(wrapper, handover),
    // This starts a background job, so it has to come after the pipes are opened: see copyOutput.
    isCollectorNeverRestarted(handover) && watchForCollectorStart(),
    dropOwnShell(invocation),
    startTraining(wrapper, handover),
    awaitTrainer({ recordsStop: true }),
    exitUnlessTrained({ isOutputCopied: isOutput }),
    requestReport(handover),
  ]);
}

/** For a pod template whose replicas are not all primary. Each replica compares its own labels when it runs. */
function skipReportUnlessPrimary(wrapper: WrapperPlan): Lines {
  const mismatchTests = wrapper.primaryLabels.map(
    ({ variable, value }) => `[ "$${variable}" != ${quoted(value)} ]`,
  );
  if (mismatchTests.length === 0) return [];
  const call = invokeCommand(EXACT, wrapper);
  // The wrapper has to outlast the command only if it is to quit the proxy.
  const run = wrapper.proxy.quit ? runAndExit(call, wrapper) : [`exec ${call}`];
  return section(
    'Only a pod with the primaryPodLabels has a collector to wait for.',
    ifThen(mismatchTests.join(' || '), run),
  );
}

function isCollectorNeverRestarted({ isSidecar, restartsInPlace }: Handover): boolean {
  return !isSidecar && !restartsInPlace;
}

/** The collector creates the state file `late`, and exits, when it has waited too long for the trainer to start. */
function handleLateStart(handover: Handover): Lines {
  const hasLeft = `[ -e ${stateFile('late')} ]`;
  if (isCollectorNeverRestarted(handover)) {
    return section(
      'Do not train if the collector has given up on this container.',
      `${hasLeft} && not_stored 'the collector left before the trainer started'`,
    );
  }
  if (!handover.isSidecar || !handover.isSidecarRestartHarmless) return [];
  const why =
    'a webhook took restartPolicy off the collector, so it is no sidecar. Set collector.mode: container';
  return section(
    'After a slow start the collector has left once, and a sidecar is back in a moment.',
    'seconds_late=0',
    `while ${hasLeft}; do`,
    `  [ $((seconds_late += 1)) -le 30 ] || not_stored ${quoted(why)}`,
    '  sleep 1',
    'done',
  );
}

function watchForCollectorStart(): Lines {
  return [
    DEFINE_IS_RUNNING,
    section(
      'Nothing restarts the collector. This ends once it has been seen, and from then on its absence is final.',
      `until ${IS_COLLECTOR_RUNNING}; do sleep 0.2; done >/dev/null 2>&1 &`,
      'collector_lookout=$!',
    ),
  ];
}

/**
 * Opens descriptor 3, which writes to the metrics file and the container's log. Where only a script's last
 * command is collected, it also opens descriptor 4, which writes to the state file `all` and the log.
 * Descriptor 3 then reaches the log through descriptor 4.
 */
function copyOutputToFiles({ collectsLastCommand }: WrapperPlan, { path }: Handover): Lines {
  const metrics: OutputCopy = { pipe: 'output', file: quoted(path) };
  const all: OutputCopy = { pipe: 'wide', file: stateFile('all') };
  return [
    defineCheckOutput(collectsLastCommand ? [metrics, all] : [metrics]),
    section(
      'Copy the output to the metrics file and this log, through a pipe that reopening cannot truncate.',
      collectsLastCommand && [
        "# The metrics file gets the script's last command alone, as under Katib. This file gets all.",
        copyOutput(all, 4),
      ],
      copyOutput(metrics, 3, collectsLastCommand ? '>&4' : ''),
    ),
  ];
}

function startTraining(wrapper: WrapperPlan, { format }: Handover): Lines {
  const { invocation, collectsLastCommand } = wrapper;
  if (collectsLastCommand) {
    // A redirection that is appended to the joined script applies to its last command alone.
    const call = invokeCommand(invocation, wrapper, ' >$handover.output 2>&1');
    return startTrainer(call, '>&4 2>&4 3>&- 4>&-');
  }
  const redirections = format === 'output' ? '>&3 2>&3 3>&-' : '';
  return startTrainer(invokeCommand(invocation, wrapper), redirections);
}

function requestReport(handover: Handover): Lines {
  const { format, folder, timeoutSeconds } = handover;
  const isOutput = format === 'output';
  return askForReport({
    timeoutSeconds,
    preparation: [
      isOutput && MARK_END_OF_OUTPUT,
      format !== 'events' && `${markCompleted(quotedFolder(folder))} || cannot_write`,
    ],
    whileWaiting: [
      isOutput && 'check_output',
      isCollectorNeverRestarted(handover) && [
        `kill -0 "$collector_lookout" 2>/dev/null || ${IS_COLLECTOR_RUNNING} ||`,
        `  [ ! -e ${stateFile('trained')} ] || not_stored 'the collector has died'`,
      ],
    ],
  });
}
