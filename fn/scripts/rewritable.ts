/**
 * The wrapper for a command that Katib's webhook may rewrite. The webhook appends the remaining items
 * to the script as text, where the first of them, SCRIPT_NAME, calls the function of that name.
 */
import { EXACT } from '../katib/command/invocation';
import { DEFAULT_LOG_FILE } from '../katib/defaults';
import type { WrapperPlan } from '../plan/plan';
import { callOf, dropOwnShell, EXIT_ON_SIGNAL, plainRun } from './call';
import { proxyLines } from './proxy';
import { ifThen, indented, type Lines, part, SCRIPT_NAME } from './shell';

export function rewritable(wrapper: WrapperPlan): Lines {
  const { proxy, viaEnvironment, collectsLastCommand } = wrapper;
  return [
    `[ $# = 0 ] || ${EXIT_ON_SIGNAL}`,
    proxyLines(proxy),
    part(
      "Katib's webhook appends the command to this script, as a call of this function.",
      collectsLastCommand && 'exec 4>&1',
      `${SCRIPT_NAME}() {`,
      indented(functionBody(wrapper)),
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
