/** Shell that starts the trainer as if no wrapper were there, passes signals on, and waits for it. */
import { readOwnPid } from './processes';
import { indented, type Lines, section, withRedirection } from './shell';

export const SIGNALS = 'HUP INT QUIT TERM USR1 USR2';

/** The first process of a container ignores a signal that it has no handler for, so the wrapper needs this trap. */
export const EXIT_ON_SIGNAL = `trap 'exit 143' TERM INT`;

/**
 * Starts a command, and sets `trainer` to its pid. A shell variable that is set before the command starts
 * would overwrite an environment variable of the same name, so such variables have unusual names.
 */
export function startTrainer(command: string, redirections = ''): Lines {
  return [
    section(
      "Open a pipe for the command's pid and exit code.",
      'pipe_keeper=$(: | { exec 5<&0; sleep 60 >/dev/null 2>&1 & echo $!; })',
      'exec 5<"/proc/$pipe_keeper/fd/5"',
      'exec 6>"/proc/$pipe_keeper/fd/5"',
      'kill -KILL "$pipe_keeper"',
    ),
    section(
      'A shell has whatever it starts with & ignore INT and QUIT. So the command is started in the',
      '# foreground, by a subshell that is then killed, which leaves this one free for signals.',
      '{',
      indented([
        '(',
        indented([
          readOwnPid('starter_pid'),
          '(',
          indented([
            'kill -KILL "$starter_pid"',
            `trap : ${SIGNALS}`,
            '(',
            indented([
              readOwnPid('command_pid'),
              'echo "$command_pid" >&6',
              'exec 2>&7 5<&- 6>&- 7>&-',
              `exec $(command -v setsid) ${withRedirection(command, redirections)}`,
            ]),
            ')',
            'echo $? >&6',
          ]),
          ')',
          'exit # Never reached. It keeps the shell from running both subshells as one.',
        ]),
        ')',
        // Without a command here, dash would say "Killed" after the redirection has ended.
        'exec 6>&-',
      ]),
      '} 7>&2 2>/dev/null',
      'read -r trainer <&5',
    ),
  ];
}

interface WaitOptions {
  /** Set `told` to 1 if the pod is told to stop, by TERM or INT. */
  recordsStop: boolean;
  /** The shell command that sends the trainer the signal that `$signal` names. */
  forwardSignal?: string;
}

/** Waits for the trainer, and sets `code` to its exit code. */
export function awaitTrainer({
  recordsStop,
  forwardSignal = 'kill -$signal $trainer',
}: WaitOptions): Lines {
  const trap = (signals: string, assignments: string) =>
    `for signal in ${signals}; do trap "${assignments}; ${forwardSignal} 2>/dev/null" $signal; done`;
  return section(
    'Pass signals on to it, and wait for its end.',
    `(trap '' ${SIGNALS}; read -r code <&5 || code=137; exit "$code") &`,
    `reader=$! waiting=1${recordsStop ? ' told=' : ''}`,
    recordsStop
      ? [trap('TERM INT', 'waiting=1 told=1'), trap('HUP QUIT USR1 USR2', 'waiting=1')]
      : trap(SIGNALS, 'waiting=1'),
    'while [ -n "$waiting" ]; do # A signal ends the wait early.',
    indented(['waiting=', 'wait "$reader"', 'code=$?']),
    'done',
  );
}
