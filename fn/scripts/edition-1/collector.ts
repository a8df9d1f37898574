/**
 * The wrappers around Katib's stock collectors, which follow each script as its arguments.
 * A collector scans once, at its start, for a process whose parent is pid 0. It waits for that
 * process to end, reads its marker, and reports once. docs/generated-pod.md has the whole story.
 */
import type { StockCollector } from '../../plan/plan';
import { STATE_FOLDER } from '../../plan/collector/volumes';
import type { JsonMap } from '../../text/json';
import { type Lines, say, script, waitUntil } from '../shell';
import { commandFor, HANDSHAKE_SECONDS, markCompleted, SUCCEEDED } from './shell';

/** The file collector logs this just before it scans. */
const SCANNING = 'Trial Name';
const ENDED = `${STATE_FOLDER}/ended`;
const SCANNED = `${STATE_FOLDER}/scanned`;
const TERMINATION_LOG = '/dev/termination-log';
const LOST = say('the metrics of this trial were not reported');
/** Seconds before each attempt. They add up to less than the shortest grace period that we set. */
const RETRY_DELAYS = '0 5 10 20';

/** The fields of the collector's container that say what it runs. */
export function collectorFields({ entrypoint, flags: args, handover }: StockCollector): JsonMap {
  const { format, folder, isWatched, isWrapped } = handover;
  const program = format === 'events' ? tensorFlowCommand(isWatched) : entrypoint;
  const running = (text: string) => ({ command: [...commandFor(text), ...program], args });
  if (isWatched) return running(containerScript());
  if (format === 'events') return running(nativeTensorFlowScript(isWrapped));
  const preStop = { exec: { command: ['sh', '-c', preStopScript(folder, isWrapped)] } };
  return { ...running(nativeFileScript(isWrapped)), lifecycle: { preStop } };
}

/** The loss is recorded first and taken back on success, so that not even SIGKILL can hide it. */
function idleUntilTrainingEnds(hasEnded: string, isWrapped: boolean): Lines {
  return [
    `trap 'kh_term=1' TERM`,
    `until ${hasEnded}; do sleep 1; done`,
    `trap '' TERM`,
    isWrapped && `[ -e ${SUCCEEDED} ] || exit 0`,
    `${LOST} >${TERMINATION_LOG}`,
  ];
}

const REPORTED = `: >${TERMINATION_LOG}; exit 0`;

/** The file collector as a native sidecar. Its preStop hook stands in for the main process. */
export function nativeFileScript(isWrapped: boolean): string {
  const log = `"${STATE_FOLDER}/$kh_delay.log"`;
  return script([
    idleUntilTrainingEnds(`[ -e ${ENDED} ] || [ -n "$kh_term" ]`, isWrapped),
    '# Every attempt has to see the preStop hook alive, so all start now and wait for their turn.',
    `for kh_delay in ${RETRY_DELAYS}; do`,
    `  "$@" >${log} 2>&1 &`,
    '  kh_attempts="$kh_attempts $kh_delay:$!"',
    `  until grep -qs '${SCANNING}' ${log} || ! kill -0 $!; do sleep 0.2; done`,
    'done',
    'sleep 1',
    'for kh_attempt in $kh_attempts; do kill -STOP "${kh_attempt#*:}"; done',
    `: >${SCANNED}`,
    'for kh_attempt in $kh_attempts; do',
    '  kh_delay=${kh_attempt%:*} kh_pid=${kh_attempt#*:}',
    '  sleep "$kh_delay"',
    '  kill -CONT "$kh_pid"',
    '  wait "$kh_pid"',
    '  kh_status=$?',
    `  tail -n 20 ${log}`,
    `  if [ "$kh_status" = 0 ]; then ${REPORTED}; fi`,
    'done',
    'exit 1',
  ]);
}

/** Kubernetes expands nothing in a hook's command, so this is not to be escaped. */
export function preStopScript(folder: string, isWrapped: boolean): string {
  return script([
    isWrapped && `[ -e ${SUCCEEDED} ] || exit 0`,
    markCompleted(folder),
    `: >${ENDED}`,
    `until [ -e ${SCANNED} ]; do sleep 1; done`,
  ]);
}

/** The TensorFlow collector as a native sidecar. It needs no stand-in: see `tensorFlowCommand`. */
export function nativeTensorFlowScript(isWrapped: boolean): string {
  return script([
    idleUntilTrainingEnds('[ -n "$kh_term" ]', isWrapped),
    `for kh_delay in ${RETRY_DELAYS}; do`,
    '  sleep "$kh_delay"',
    `  if "$@"; then ${REPORTED}; fi`,
    'done',
    'exit 1',
  ]);
}

/**
 * The TensorFlow collector is slow to start and logs nothing before it scans. As a native sidecar it
 * has nothing to wait for; beside the trainer, it is made to announce its scan as the other does.
 */
function tensorFlowCommand(isWatched: boolean): string[] {
  const wait = !isWatched
    ? ['pns.WaitMainProcesses = lambda *a, **k: None']
    : [
        'wait = pns.WaitMainProcesses',
        `pns.WaitMainProcesses = lambda *a, **k: print("${SCANNING}", flush=True) or wait(*a, **k)`,
      ];
  return [
    'python',
    '-c',
    script(['import pns, runpy', wait, 'runpy.run_path("main.py", run_name="__main__")']),
  ];
}

/** Either collector beside the trainer. It ends in `exec`, or the collector would wait for this shell too. */
export function containerScript(): string {
  const pipe = `${STATE_FOLDER}/output`;
  return script([
    waitUntil(
      `read -r kh_main 2>/dev/null <${STATE_FOLDER}/main && [ -d "/proc/$kh_main" ]`,
      HANDSHAKE_SECONDS,
      [`${LOST} | tee ${TERMINATION_LOG}`, 'exit 1'],
      `[ -e ${SUCCEEDED} ]`,
    ),
    `[ -p ${pipe} ] || mkfifo ${pipe}`,
    '{',
    `  while read -r kh_line && printf '%s\\n' "$kh_line"; do`,
    `    case $kh_line in *'${SCANNING}'*) break ;; esac`,
    '  done',
    `  { sleep 1; : >"${SCANNED}.$kh_main"; } &`,
    '  cat',
    `} <${pipe} &`,
    `exec "$@" >${pipe} 2>&1`,
  ]);
}
