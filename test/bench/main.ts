/** Usage: npm run bench [-- TEXT]. Prints the table of docs/performance.md, or its rows that hold TEXT. */
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { render } from '../../fn/index';
import { outputOf } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { lockOf } from '../../fn/testing/locks';
import { EXECUTABLE } from '../../fn/testing/paths';
import {
  asBlockList,
  asJsonList,
  experiments,
  kubeflow,
  KUSTOMIZATION,
  templates,
  YQ_PROGRAM,
} from './inputs';

/** Other work on the machine lengthens time on the processor far less than time on the clock. */
const ON_PROCESSOR = process.env.BENCH_CLOCK === 'processor';
const MOST_ROUNDS = Number(process.env.BENCH_ROUNDS ?? Infinity);
/** The shell gives times to the millisecond, and GNU time the peak memory. */
const MEASURE = `TIMEFORMAT='%3R %3U %3S'; { time command time -f %M -o peak "$@" 2>&3; } 3>&2 2>times`;

const RENDER = [process.execPath, EXECUTABLE, 'render', 'input.yaml'];
const FUNCTION = [process.execPath, EXECUTABLE];
const thousand = () => experiments(1000);
/** Under this setting, a new hydration would change each Experiment that a lock has. */
const IN_MIRROR = [...RENDER, '--set', 'collector.registry=mirror.example'];
const withLock = () => `${lockOf(render(thousand()).output)}---\n${thousand()}`;

/** What is timed: a command, and its input. */
const RUNS = {
  one: [RENDER, () => experiments(1)],
  emptyNode: [[process.execPath, 'empty.js'], () => ''],
  kubeflow: [RENDER, kubeflow],
  kubeflowList: [RENDER, () => asBlockList(kubeflow())],
  yq: [['yq', YQ_PROGRAM, 'input.yaml'], kubeflow],
  thousand: [RENDER, thousand],
  remembered: [RENDER, withLock],
  kept: [IN_MIRROR, withLock],
  list: [RENDER, () => asBlockList(thousand())],
  jsonList: [RENDER, () => asJsonList(thousand())],
  resourceList: [FUNCTION, () => asBlockList(thousand(), 'ResourceList')],
  jsonResourceList: [FUNCTION, () => asJsonList(thousand(), 'ResourceList')],
  kustomize: [['kustomize', 'build', '.'], thousand],
  tenThousand: [RENDER, () => experiments(10000)],
  fiftyTemplates: [RENDER, () => templates(50)],
  fiveHundredTemplates: [RENDER, () => templates(500)],
};

const times = (ratio) => `${ratio.toFixed(1)}x`;
const asCheap = (most) => (time, memory) => [
  `${times(time)} the time, ${times(memory)} the memory`,
  `${most}x each, at most`,
  Math.max(time, memory) <= most,
];
const asLong = (most) => (time) => [`${times(time)} the time`, `${most}x, at most`, time <= most];
const asFast = (least) => (time) => [
  `${times(1 / time)} as fast`,
  `${least}x, at least`,
  1 / time >= least,
];

/** Input, what it is compared with, the two runs, the target, and the number of rounds. */
const ROWS = [
  ['1,000 Experiments as a List', 'A stream', 'list', 'thousand', asCheap(2), 7],
  ['1,000 Experiments as a JSON List', 'A stream', 'jsonList', 'thousand', asCheap(2), 7],
  [
    '1,000 Experiments as a JSON ResourceList',
    'A block ResourceList',
    'jsonResourceList',
    'resourceList',
    asCheap(2),
    7,
  ],
  ['Kubeflow and 30 Experiments as a List', 'A stream', 'kubeflowList', 'kubeflow', asLong(2), 9],
  ['One Experiment', 'An empty Node', 'one', 'emptyNode', asLong(4), 61],
  ['Kubeflow and 30 Experiments', 'yq', 'kubeflow', 'yq', asFast(2), 9],
  ['1,000 Experiments', 'kustomize', 'thousand', 'kustomize', asFast(1), 7],
  ['1,000 Experiments in a lock', 'New ones', 'remembered', 'thousand', asLong(1.5), 7],
  ['The same, after a change of config', 'New ones', 'kept', 'thousand', asLong(1.5), 7],
  ['10,000 Experiments', '1,000', 'tenThousand', 'thousand', asLong(12), 3],
  ['500 templates in one ConfigMap', '50', 'fiveHundredTemplates', 'fiftyTemplates', asLong(12), 7],
];

/** Gives a function that runs it once, and returns its milliseconds and MiB. */
function prepared([command, input]) {
  const cwd = folderWith({
    'input.yaml': input(),
    'empty.js': '',
    'kustomization.yaml': KUSTOMIZATION,
  });
  // Extra certificates would slow the start of Node alone.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, LC_ALL: 'C' };
  return () => {
    const files = [openSync(join(cwd, 'input.yaml'), 'r'), openSync(join(cwd, 'output'), 'w')];
    const options = { cwd, env, input: undefined, stdio: [...files, 'pipe'], timeout: 900_000 };
    outputOf('bash', ['-c', MEASURE, 'bash', ...command], options);
    files.forEach((file) => closeSync(file));
    const figures = (name) => readFileSync(join(cwd, name), 'utf8').split(' ').map(Number);
    const [clock, user, system] = figures('times');
    return [1000 * (ON_PROCESSOR ? user + system : clock), figures('peak')[0] / 1024];
  };
}

const median = (values) =>
  values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];
const shown = ([time, memory]) =>
  `${Math.round(time).toLocaleString('en')} ms, ${Math.round(memory)} MiB`;
const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

const rows = ROWS.filter(([input, peer]) => `${input} ${peer}`.includes(process.argv[2] ?? ''));
const names = new Set(rows.flatMap((row) => row.slice(2, 4)));
// Debian's yq is another program of the same name.
if (names.has('yq') && !outputOf('yq', ['--version']).includes('mikefarah'))
  throw new Error("The benchmark needs the yq that is written in Go: conda-forge's go-yq.");
const runners = new Map([...names].map((name) => [name, prepared(RUNS[name])]));

printRow('Input', 'Against', 'Its cost', "The other's", 'Result', 'Target');
printRow('---', '---', '--:', '--:', '---', '---');
for (const [input, peer, ours, theirs, judge, count] of rows) {
  const rounds = Array.from({ length: Math.min(count, MOST_ROUNDS) }, () =>
    [ours, theirs].map((name) => runners.get(name)()),
  );
  const [own, other] = [0, 1].map((side) =>
    [0, 1].map((figure) => median(rounds.map((round) => round[side][figure]))),
  );
  const [result, target, isMet] = judge(own[0] / other[0], own[1] / other[1]);
  printRow(
    input,
    peer,
    shown(own),
    shown(other),
    result,
    `${target}: ${isMet ? 'met' : 'not met'}`,
  );
}

if (names.has('remembered')) {
  const bytes = (withLock().length - thousand().length) / 1000;
  const result = `${Math.round(bytes).toLocaleString('en')} bytes each`;
  const target = `2,000, at most: ${bytes <= 2000 ? 'met' : 'not met'}`;
  printRow('The size of that lock', '', '', '', result, target);
}
