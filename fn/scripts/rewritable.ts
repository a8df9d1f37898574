/**
 * The wrapper for a command that Katib's webhook may rewrite. The webhook appends the remaining items
 * to the script as text, where the first of them, SCRIPT_NAME, calls the function of that name.
 */
import { EXACT } from '../katib/command/invocation';
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import type { WrapperPlan } from '../plan/plan';
import { callOf, dropOwnShell, plainRun } from './call';
import { readOwnPid } from './processes';
import { folderWord } from './protocol';
import { proxyLines } from './proxy';
import { ifThen, indented, type Lines, part, SCRIPT_NAME } from './shell';
import { EXIT_ON_SIGNAL } from './supervision';

export function rewritable(wrapper: WrapperPlan): Lines {
  const { proxy, viaEnvironment, collectsLastCommand, earlyStopping } = wrapper;
  return [
    `[ $# = 0 ] || ${EXIT_ON_SIGNAL}`,
    proxyLines(proxy),
    earlyStopping && awaitStopReport(earlyStopping),
    part(
      "Katib's webhook appends the command to this script, as a call of this function.",
      collectsLastCommand && 'exec 4>&1',
      `${SCRIPT_NAME}() {`,
      indented([functionBody(wrapper), earlyStopping && 'await_stop_report $?']),
      '}',
    ),
    part(
      'In a pod that the webhook leaves alone, the command arrives as arguments.',
      ifThen('[ $# != 0 ]', [
        viaEnvironment.length > 0 && 'eval "set -- $*"',
        plainRun(callOf(EXACT, wrapper), wrapper),
      ]),
    ),
  ];
}

function functionBody(wrapper: WrapperPlan): Lines {
  const { invocation, collectsLastCommand } = wrapper;
  // Katib's shell has split the words by the time that the function gets them.
  if (invocation.kind !== 'script') return [callOf(EXACT, wrapper)];
  const call = callOf(invocation, wrapper);
  if (!collectsLastCommand) return [dropOwnShell(invocation), call];
  return [
    dropOwnShell(invocation),
    // A template in a ConfigMap may be used with any collector, so only the run shows which.
    ifThen(
      `[ /proc/self/fd/1 -ef ${DEFAULT_LOG_FILE} ]`,
      [
        "# Katib's redirect is for the last command of the script.",
        `${callOf(invocation, wrapper, ' >&3 2>&3')} 3>&1 >&4 2>&4`,
      ],
      [call],
    ),
  ];
}

/**
 * Katib's collector reports a stopped trial in the background, and exits a moment after this shell,
 * done or not. Its connection to the database manager is the one sign of that report that shows here.
 */
function awaitStopReport(earlyStopping: NonNullable<WrapperPlan['earlyStopping']>): Lines {
  const markers = earlyStopping.folders.map((folder) => `${folderWord(folder)}/"$own".pid`);
  const port = earlyStopping.databasePort.toString(16).toUpperCase().padStart(4, '0');
  return part(
    "await_stop_report CODE returns that code. After an early stop it first waits for Katib's collector",
    '# to report and close its connection, for up to a minute: the collector ends soon after this shell.',
    'await_stop_report() {',
    indented([
      readOwnPid('own'),
      `[ "$(cat ${markers.join(' ')} 2>/dev/null)" = early-stopped ] || return "$1"`,
      'polls=0 was_open=',
      'while [ $((polls += 1)) -le 600 ]; do',
      indented([
        'case $(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null) in',
        indented([
          `*':${port} 0'[12]' '*) was_open=1 ;;`,
          `*':${port} 0'[4-6]' '*) break ;;`,
          '*) [ -z "$was_open" ] || break ;;',
        ]),
        'esac',
        'sleep 0.1',
      ]),
      'done',
      'return "$1"',
    ]),
    '}',
  );
}
