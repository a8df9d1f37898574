/** The wrappers around the user's command, which follows each script as its arguments. */
import type { Reading } from '../katib/reading';
import { proxyLines, type ProxySteps } from './proxy';
import {
  indented,
  type Lines,
  markCompleted,
  quoted,
  say,
  script,
  SCRIPT_NAME,
  STATE_FOLDER,
  SUCCEEDED,
  waitUntil,
} from './shell';

/** Long enough for an image pull, or for the other container's longest restart back-off. */
export const HANDSHAKE_SECONDS = 600;

export interface Collection {
  mode: 'native' | 'container';
  kind: string;
  /** The metrics file or folder, and the folder that it shares with the collector. */
  path: string;
  folder: string;
  /** What a failed attempt left there may be deleted: the volume lives and dies with the pod. */
  isScratch: boolean;
  stopsEarly: boolean;
}

/** The command, given as "$@", under a reading. */
function invocation(reading: Reading): string {
  if (reading.kind === 'exact') return '"$@"';
  if (reading.kind === 'words') return 'sh -c "exec $*"';
  return `${reading.ownShell ?? 'sh'} -c "$*"`;
}

/** Drops the `sh -c` that a joined command starts with, since the invocation supplies it. */
function dropOwnShell(reading: Reading): string | false {
  return reading.kind === 'script' && reading.ownShell !== undefined && 'shift 2';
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

/** The first process of a container ignores a signal that it does not handle. */
const EXIT_ON_SIGNAL = `trap 'exit 143' TERM INT`;

/** For a command that Katib's webhook will not rewrite. */
export function trainerScript(
  reading: Reading,
  proxy: ProxySteps,
  collection?: Collection,
): string {
  const command = invocation(reading);
  return script([
    EXIT_ON_SIGNAL,
    collection && beforeTraining(collection),
    proxyLines(proxy),
    dropOwnShell(reading),
    collection?.kind === 'StdOut' ? logged(command, collection) : supervised(command),
    collection && afterTraining(collection),
    'exit "$kh_status"',
  ]);
}

function logged(command: string, { path, stopsEarly }: Collection): Lines {
  const redirected = `${command} >>${quoted(path)} 2>&1`;
  // Early stopping needs the trainer to be the only child, so the log can be shown only afterwards.
  return stopsEarly
    ? [supervised(redirected), `cat ${quoted(path)}`]
    : followed(redirected, quoted(path));
}

function beforeTraining({ mode, kind, path, isScratch }: Collection): Lines {
  const clear =
    kind === 'TensorFlowEvent'
      ? `find ${quoted(path)} -name '*tfevents*' -type f -exec rm -f {} + 2>/dev/null`
      : `rm -f ${quoted(path)}`;
  return [
    `rm -f ${SUCCEEDED}`,
    kind === 'StdOut' ? `: >${quoted(path)}` : isScratch && clear,
    mode === 'container' && [
      '# The collector looks for this process only once.',
      `echo $$ >${STATE_FOLDER}/main`,
      waitUntil(`[ -e ${STATE_FOLDER}/scanned.$$ ]`, HANDSHAKE_SECONDS, [
        `${say('the metrics collector has not started')} >&2`,
        'break',
      ]),
    ],
  ];
}

function afterTraining({ mode, folder, stopsEarly }: Collection): Lines {
  const marker = `${quoted(folder)}/$$.pid`;
  return [
    stopsEarly && `if grep -qs early-stopped ${marker}; then rm -f ${marker}; kh_status=0; fi`,
    'if [ "$kh_status" = 0 ] && [ -z "$kh_term" ]; then',
    indented([`: >${SUCCEEDED}`, mode === 'container' && markCompleted(folder)]),
    'fi',
  ];
}

/**
 * For a command that Katib's webhook may rewrite. It then appends the remaining items to the script
 * as text, where the first of them, SCRIPT_NAME, calls the function of that name. In pods that it
 * leaves alone they arrive as arguments. `viaEnvironment` says that some are references to variables.
 */
export function rewritableScript(
  reading: Reading,
  proxy: ProxySteps,
  viaEnvironment: boolean,
): string {
  // Katib's shell has split the words by the time that the function gets them.
  const run =
    reading.kind === 'script'
      ? [dropOwnShell(reading), invocation(reading)].filter(Boolean).join('; ')
      : '"$@"';
  return script([
    `[ $# = 0 ] || ${EXIT_ON_SIGNAL}`,
    proxyLines(proxy),
    `${SCRIPT_NAME}() { ${run}; }`,
    'if [ $# != 0 ]; then # Katib has not rewritten this command.',
    indented([viaEnvironment && 'eval "set -- $*"', supervised('"$@"'), 'exit "$kh_status"']),
    'fi',
  ]);
}
