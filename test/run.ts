/** Usage: run.ts GROUP|FOLDER [TEXT...]. Runs each test file whose path holds a TEXT, in its own process. */
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, relative, sep } from 'node:path';
import { ROOT } from '../fn/testing/paths';

/** These take the whole machine and many minutes, so their files run in turn and show their progress. */
const ON_A_CLUSTER = ['cluster', 'real'];
const NEED_MORE_THAN_NODE = ['tools', 'corpus', ...ON_A_CLUSTER];
const COUNT = /^suite-count (\d+) (\d+)\n/m;

function testFiles(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => name.endsWith('.test.ts'))
    .sort()
    .map((name) => join(folder, name));
}

function filesOf(group) {
  const folderOf = (name) => join(__dirname, name) + sep;
  if (NEED_MORE_THAN_NODE.includes(group)) return testFiles(folderOf(group));
  if (group !== 'unit') return testFiles(group);
  const isLinux = process.platform === 'linux';
  if (!isLinux)
    console.log('not run: test/shell, since the generated scripts need the /proc of Linux');
  const others = isLinux ? NEED_MORE_THAN_NODE : [...NEED_MORE_THAN_NODE, 'shell'];
  return [join(ROOT, 'fn'), __dirname]
    .flatMap(testFiles)
    .filter((file) => !others.some((name) => file.startsWith(folderOf(name))));
}

async function runFile(file, showsProgress) {
  const child = spawn(process.execPath, [...process.execArgv, file], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  const hear = (data) => {
    output += data;
    if (showsProgress) process.stdout.write(String(data).replace(COUNT, ''));
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', hear);
  const status = await new Promise((resolve) => child.on('close', resolve));
  const [passed, declared] = COUNT.exec(output)?.slice(1).map(Number) ?? [0, 0];
  const ok = status === 0 && declared > 0 && passed === declared;
  console.log(`${ok ? 'ok  ' : 'FAIL'} ${relative(ROOT, file)} (${passed} of ${declared})`);
  if (!ok && !showsProgress) console.log(output.replace(COUNT, ''));
  return { passed, failed: ok ? 0 : Math.max(1, declared - passed) };
}

async function main([group = 'unit', ...filters]) {
  const queue = filesOf(group).filter(
    (file) => filters.length === 0 || filters.some((text) => file.includes(text)),
  );
  const isOnCluster = ON_A_CLUSTER.includes(group);
  // A Ctrl-C reaches the test too, which then has a cluster to clean.
  if (isOnCluster) process.on('SIGINT', () => queue.splice(0));
  const total = { passed: 0, failed: 0 };
  const work = async () => {
    for (let file = queue.shift(); file; file = queue.shift()) {
      const { passed, failed } = await runFile(file, isOnCluster);
      total.passed += passed;
      total.failed += failed;
    }
  };
  await Promise.all(Array.from({ length: isOnCluster ? 1 : availableParallelism() }, work));
  if (total.passed + total.failed === 0) console.log('No test file matches.');
  console.log(`${total.passed} passed, ${total.failed} failed`);
  process.exitCode = total.passed > 0 && total.failed === 0 ? 0 : 1;
}

main(process.argv.slice(2));
