/** The wrappers around the user's command, which follows each script as its arguments. */
import type { Handover, WrapperPlan } from '../plan/plan';
import { memoizeByValue } from '../text/memoize';
import { callOf, clearMetrics, dropOwnShell, EXIT_ON_SIGNAL, rewritable } from './call';
import { proxyLines } from './proxy';
import { type Lines, quoted, script } from './shell';
import { commandFor, LAST_LINE, markCompleted, NOT_STORED, STATE, within } from './protocol';

export const wrapperCommand = memoizeByValue((wrapper: WrapperPlan): readonly string[] =>
  commandFor(trainerScript(wrapper)),
);

export function trainerScript(wrapper: WrapperPlan): string {
  const { invocation, proxy, handover, isRewritten, viaEnvironment } = wrapper;
  if (isRewritten)
    return rewritable(invocation, proxy, viaEnvironment.length > 0, plainRun('"$@"', wrapper));
  return script([
    proxy.wait && EXIT_ON_SIGNAL,
    handover && beforeTraining(handover),
    proxyLines(proxy),
    dropOwnShell(invocation),
    handover
      ? [training(wrapper, handover), report(handover)]
      : plainRun(callOf(invocation), wrapper),
  ]);
}

/**
 * Leaves the exit code in `code`. A signal ends `wait` early, so it is then called again. The
 * variables are set once the trainer has started, where they cannot change its environment.
 */
function supervised(command: string, onStop = ''): Lines {
  return [
    `${command} & trainer=$!${onStop && ' stopped=0'}`,
    // A shell starts its background commands with SIGINT ignored.
    `trap 'again=1${onStop}; kill $trainer' TERM INT`,
    'for sig in HUP QUIT USR1 USR2; do trap "again=1; kill -$sig $trainer" $sig; done',
    'until again=; wait $trainer; code=$?; [ -z "$again" ]; do :; done',
  ];
}

/** A Custom collector takes this shell for the trainer, and looks for the marker under its pid. */
function plainRun(command: string, { markerFolders }: WrapperPlan): Lines {
  return [
    supervised(command),
    markerFolders.map(
      (folder) => `cp ${within(folder, '$trainer.pid')} ${within(folder, '$$.pid')} 2>/dev/null`,
    ),
    'exit $code',
  ];
}

function beforeTraining(handover: Handover): Lines {
  const { format, path, stateFolder, isScratch, isWatched } = handover;
  const state = (name: string) => within(stateFolder, `${STATE}.${name}`);
  return [
    format === 'output'
      ? `rm -f ${quoted(path)} ${state('*')}; mkfifo ${state('pipe')} || exit`
      : [`rm -f ${state('*')}`, isScratch && clearMetrics(handover)],
    isWatched && `echo $$ >${state('pid')}`,
  ];
}

/** The output goes through a pipe, since a trainer that opens /dev/stderr would truncate a file. */
function training({ invocation, collectsLastCommand }: WrapperPlan, handover: Handover): Lines {
  const isLogged = handover.format === 'output';
  const pipe = within(handover.stateFolder, `${STATE}.pipe`);
  const logged = collectsLastCommand
    ? `${callOf(invocation, ` >${pipe} 2>&1`)} 3>&-`
    : `${callOf(invocation)} >&3 2>&3 3>&-`;
  // Whatever its exit code, a trainer that was told to stop has not finished.
  const failure = '[ $code = 0 ] && code=$stopped; [ $code = 0 ] ||';
  return [
    isLogged && `tee -a ${quoted(handover.path)} <${pipe} & exec 3>${pipe}`,
    supervised(isLogged ? logged : callOf(invocation), ' stopped=143'),
    isLogged ? `${failure} { sleep 1; exit $code; } # Lets tee catch up.` : `${failure} exit $code`,
  ];
}

function report({
  format,
  folder,
  stateFolder,
  isScratch,
  timeoutSeconds,
  messagePath,
}: Handover): Lines {
  const lastLine = `printf '\\n${LAST_LINE}training has ended\\n' >&3; `;
  return [
    '# Ask the collector to report, and succeed only once it has.',
    // The collector's user may not be able to write to a volume of the user's.
    !isScratch && markCompleted(folder),
    `${EXIT_ON_SIGNAL}; cd ${quoted(stateFolder)} || exit`,
    `${format === 'output' ? lastLine : ''}: >${STATE}.trained`,
    `deadline=$(($(date +%s) + ${timeoutSeconds}))`,
    `while [ -e ${STATE}.trained ] && [ "$(date +%s)" -le $deadline ]; do sleep 0.1; done`,
    `[ -e ${STATE}.reported ] && exit 0`,
    `why=$(cat ${STATE}.error 2>/dev/null); why=\${why:-no answer from the collector in ${timeoutSeconds} s}`,
    `echo "${NOT_STORED}: $why" | tee ${quoted(messagePath)}`,
    'exit 1',
  ];
}
