/** The wrappers around the user's command, which follows each script as its arguments. */
import type { Invocation } from '../../katib/command/invocation';
import type { Handover, ProxySteps, WrapperPlan } from '../../plan/plan';
import { STATE_FOLDER } from '../../plan/collector/volumes';
import { callOf, clearMetrics, dropOwnShell, EXIT_ON_SIGNAL, rewritable } from '../call';
import { proxyLines } from '../proxy';
import { indented, type Lines, quoted, say, script, waitUntil } from '../shell';
import { commandFor, HANDSHAKE_SECONDS, markCompleted, SUCCEEDED } from './shell';

export function wrapperCommand(wrapper: WrapperPlan): string[] {
  const { invocation, proxy, handover, isRewritten, viaEnvironment } = wrapper;
  return commandFor(
    isRewritten
      ? rewritableScript(invocation, proxy, viaEnvironment.length > 0)
      : trainerScript(invocation, proxy, handover),
  );
}

/** Runs a command as the only child, passing on SIGTERM, and leaves its exit code in kh_status. */
function supervised(command: string): Lines {
  return [
    `${command} &`,
    'kh_pid=$!',
    `trap 'kh_term=1 kh_again=1; kill "$kh_pid"' TERM INT`,
    'until kh_again=; wait "$kh_pid"; kh_status=$?; [ -z "$kh_again" ]; do :; done',
  ];
}

/** The same, copying the log to our output as it grows. A pipe would be held open by stray children. */
function followed(command: string, log: string): Lines {
  return [
    `${command} &`,
    'kh_pid=$!',
    `trap 'kh_term=1; kill "$kh_pid"' TERM INT`,
    `{ while kill -0 "$kh_pid" 2>/dev/null; do cat; sleep 1; done; cat; } <${log}`,
    'wait "$kh_pid"',
    'kh_status=$?',
  ];
}

/** For a command that Katib's webhook will not rewrite. */
export function trainerScript(
  invocation: Invocation,
  proxy: ProxySteps,
  handover?: Handover,
): string {
  const command = callOf(invocation);
  return script([
    EXIT_ON_SIGNAL,
    handover && beforeTraining(handover),
    proxyLines(proxy),
    dropOwnShell(invocation),
    handover?.format === 'output' ? logged(command, handover) : supervised(command),
    handover && afterTraining(handover),
    'exit "$kh_status"',
  ]);
}

function logged(command: string, { path, stopsEarly }: Handover): Lines {
  const redirected = `${command} >>${quoted(path)} 2>&1`;
  // Early stopping needs the trainer to be the only child, so the log can be shown only afterwards.
  return stopsEarly
    ? [supervised(redirected), `cat ${quoted(path)}`]
    : followed(redirected, quoted(path));
}

function beforeTraining(handover: Handover): Lines {
  const { isWatched, format, path, isScratch } = handover;
  return [
    `rm -f ${SUCCEEDED}`,
    format === 'output' ? `: >${quoted(path)}` : isScratch && clearMetrics(handover),
    isWatched && [
      '# The collector looks for this process only once.',
      `echo $$ >${STATE_FOLDER}/main`,
      waitUntil(`[ -e ${STATE_FOLDER}/scanned.$$ ]`, HANDSHAKE_SECONDS, [
        `${say('the metrics collector has not started')} >&2`,
        'break',
      ]),
    ],
  ];
}

function afterTraining({ isWatched, folder, stopsEarly }: Handover): Lines {
  const marker = `${quoted(folder)}/$$.pid`;
  return [
    stopsEarly && `if grep -qs early-stopped ${marker}; then rm -f ${marker}; kh_status=0; fi`,
    'if [ "$kh_status" = 0 ] && [ -z "$kh_term" ]; then',
    indented([`: >${SUCCEEDED}`, isWatched && markCompleted(folder)]),
    'fi',
  ];
}

export function rewritableScript(
  invocation: Invocation,
  proxy: ProxySteps,
  viaEnvironment: boolean,
): string {
  return rewritable(invocation, proxy, viaEnvironment, [supervised('"$@"'), 'exit "$kh_status"']);
}
