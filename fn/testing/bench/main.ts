/** Usage: npm run bench [-- TEXT]. Whole-process medians, with the tools taking turns. See docs/performance.md. */
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { outputOf } from '../cli';
import { folderWith } from '../folders';
import { corpusPath, EXECUTABLE } from '../paths';
import { experiments, KUSTOMIZATION, YQ_PROGRAM } from './inputs';

const TOOLS = {
  'katib-hydrate': [process.execPath, EXECUTABLE, 'render', 'input.yaml'],
  'empty Node': [process.execPath, 'empty.js'],
  yq: ['yq', YQ_PROGRAM, 'input.yaml'],
  kustomize: ['kustomize', 'build', '.'],
};

const kubeflow = () =>
  `${gunzipSync(readFileSync(corpusPath('kubeflow.yaml.gz')))}---\n${experiments(30)}`;
const CASES = [
  { name: 'One Experiment', input: () => experiments(1), against: ['empty Node'], runs: 41 },
  ...(process.env.KATIB_HYDRATE_CORPUS
    ? [{ name: 'Kubeflow and 30 Experiments', input: kubeflow, against: ['yq'], runs: 7 }]
    : []),
  {
    name: '1,000 Experiments',
    input: () => experiments(1000),
    against: ['kustomize', 'yq'],
    runs: 5,
  },
  { name: '10,000 Experiments', input: () => experiments(10000), against: [], runs: 3 },
];

/** GNU time reports the peak memory. Extra certificates would slow the start of Node alone. */
function measure(command, cwd) {
  const output = openSync(join(cwd, 'output'), 'w');
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const start = performance.now();
  outputOf('time', ['--format=%M', '--output=peak', ...command], {
    cwd,
    env,
    stdio: ['pipe', output, 'pipe'],
  });
  const milliseconds = performance.now() - start;
  closeSync(output);
  return { milliseconds, mebibytes: Number(readFileSync(join(cwd, 'peak'), 'utf8')) / 1024 };
}

const median = (values) =>
  values.toSorted((left, right) => left - right)[Math.floor(values.length / 2)];

console.log(
  '| Input | Tool | Time (ms) | Peak memory (MiB) | Our time / its time |\n| --- | --- | --: | --: | --: |',
);
for (const { name, input, against, runs } of CASES.filter((each) =>
  each.name.includes(process.argv[2] ?? ''),
)) {
  const cwd = folderWith({
    'input.yaml': input(),
    'empty.js': '',
    'kustomization.yaml': KUSTOMIZATION,
  });
  const tools = ['katib-hydrate', ...against];
  const rounds = Array.from({ length: runs }, () => tools.map((tool) => measure(TOOLS[tool], cwd)));
  const medianOf = (index, figure) => median(rounds.map((round) => round[index][figure]));
  for (const [index, tool] of tools.entries()) {
    const [time, memory] = [medianOf(index, 'milliseconds'), medianOf(index, 'mebibytes')];
    const ratio = index === 0 ? '' : (medianOf(0, 'milliseconds') / time).toFixed(2);
    console.log(`| ${name} | ${tool} | ${time.toFixed(0)} | ${memory.toFixed(0)} | ${ratio} |`);
  }
}
