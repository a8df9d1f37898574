/**
 * The wrapper for a command that Katib's webhook may rewrite. Given `sh -c SCRIPT katib_hydrate ARGS...`,
 * the webhook joins the script and all later items into one script. The text `katib_hydrate ARGS...` is
 * then a call, so the wrapper defines a shell function of that name. In a pod that the webhook leaves
 * alone, the same items arrive as the script's arguments.
 */
import { EXACT } from '../katib/command/invocation';
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import type { WrapperPlan } from '../plan/plan';
import { dropOwnShell, invokeCommand, runAndExit } from './call';
import { readOwnPid } from './processes';
import { quotedFolder } from './protocol';
import { proxySteps } from './proxy';
import { ifThen, indented, type Lines, SCRIPT_NAME, section } from './shell';
import { EXIT_ON_SIGNAL } from './supervision';

export function rewritableWrapper(wrapper: WrapperPlan): Lines {
  const { proxy, viaEnvironment, collectsLastCommand, earlyStopping } = wrapper;
  return [
    `[ $# = 0 ] || ${EXIT_ON_SIGNAL}`,
    proxySteps(proxy),
    earlyStopping && awaitStopReport(earlyStopping),
    section(
      "Katib's webhook appends the command to this script, as a call of this function.",
      collectsLastCommand && 'exec 4>&1',
      `${SCRIPT_NAME}() {`,
      indented([functionBody(wrapper), earlyStopping && 'await_stop_report $?']),
      '}',
    ),
    section(
      'In a pod that the webhook leaves alone, the command arrives as arguments.',
      ifThen('[ $# != 0 ]', [
        viaEnvironment.length > 0 && 'eval "set -- $*"',
        runAndExit(invokeCommand(EXACT, wrapper), wrapper),
      ]),
    ),
  ];
}

function functionBody(wrapper: WrapperPlan): Lines {
  const { invocation, collectsLastCommand } = wrapper;
  // Katib's shell has split the words by the time that the function gets them.
  if (invocation.kind !== 'script') return [invokeCommand(EXACT, wrapper)];
  const call = invokeCommand(invocation, wrapper);
  if (!collectsLastCommand) return [dropOwnShell(invocation), call];
  return [
    dropOwnShell(invocation),
    // A template in a ConfigMap may be used with any collector, so only the running pod knows whether Katib redirects the output.
    ifThen(
      `[ /proc/self/fd/1 -ef ${DEFAULT_LOG_FILE} ]`,
      [
        "# Katib's redirect is for the last command of the script.",
        `${invokeCommand(invocation, wrapper, ' >&3 2>&3')} 3>&1 >&4 2>&4`,
      ],
      [call],
    ),
  ];
}

/**
 * Defines `await_stop_report`. Katib's collector reports an early-stopped trial in the background, and exits
 * a moment after the wrapper does, even if the report is not finished. The only sign of that report that
 * the wrapper can see is the collector's connection to the database manager.
 */
function awaitStopReport(earlyStopping: NonNullable<WrapperPlan['earlyStopping']>): Lines {
  const markers = earlyStopping.folders.map((folder) => `${quotedFolder(folder)}/"$own".pid`);
  // /proc/net/tcp gives a port in hex, and then the state: 01 and 02 are open or opening, and 04 to 06 are closing.
  const port = earlyStopping.databasePort.toString(16).toUpperCase().padStart(4, '0');
  return section(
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
