/** A pod's containers as processes of this machine, in real shells, with a folder for the pod's volumes. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { policy, preview } from '../../fn/index';
import { configText, experiment, hydrated, podOf } from '../../fn/testing/builders';
import { folderWith } from '../../fn/testing/folders';
import { readAll, toYaml } from '../../fn/testing/second-reader';
import { startedAs } from '../models/kubernetes';
import { imagePath } from './images';
import { traced } from './trace';

/** `npm test` needs only the machine's own. CI names all three that images have. */
export const SHELLS = process.env.TEST_SHELLS?.split(',') ?? ['sh'];

const TOOLS = 'cp cut date echo env grep head ln mkfifo mv setsid tee wc yes'.split(' ');
const VOLUMES = ['var/log/katib', 'katib-hydrate', 'dev/shm', 'dev/katib-hydrate'];
const POD_PATHS =
  /\/var\/log\/katib|(?:\/dev)?\/katib-hydrate(?=\/| |$)|\/dev\/shm|\/dev\/termination-log/g;

export const END = /\nkatib-hydrate: training has ended \([\w-]+\)\n/;

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !condition(); await sleep(20))
    assert.ok(Date.now() < deadline, `${condition} never held`);
}

const sourceOf = (script, parts) => {
  const command = Array.isArray(script) ? script : ['sh', '-c', script];
  return experiment({ ...parts, container: { command, ...parts.container } });
};

/** The two containers of a hydrated template. */
export function ofTemplate(script, { config = { arguments: 'exact' }, ...parts } = {}) {
  const [object] = hydrated([sourceOf(script, parts)], config);
  const { pytorchReplicaSpecs } = object.spec.trialTemplate.trialSpec.spec;
  const { containers, initContainers } = (pytorchReplicaSpecs?.Master.template ?? podOf(object))
    .spec;
  const custom = object.spec.metricsCollectorSpec?.collector.customCollector;
  return { trainer: containers[0], collector: initContainers?.[0] ?? custom };
}

/** The two containers as the policy leaves them. */
export function ofPolicy(script, { config = {}, ...parts } = {}) {
  const context = policy({ config: configText(config) }).output;
  const [job] = readAll(preview(toYaml(sourceOf(script, parts)), { context }).output);
  const { containers, initContainers } = job.spec.template.spec;
  assert.ok(job.spec.template.metadata.annotations['katib-hydrate.dev/policy']);
  return { trainer: containers[0], collector: initContainers[0] };
}

const paths = new Map();

export class Pod {
  readonly folder = folderWith();

  constructor(
    readonly shell,
    private readonly containers,
  ) {
    if (!paths.has(shell)) paths.set(shell, imagePath(shell, TOOLS));
    for (const name of [...VOLUMES, 'bin']) fs.mkdirSync(this.path(name), { recursive: true });
    fs.symlinkSync(join(__dirname, 'file-metricscollector'), this.path('file-metricscollector'));
  }

  /** All pods share this machine's files and processes, so each has paths and titles of its own. */
  private localized(word) {
    return word
      .replace(POD_PATHS, (path) => this.folder + path)
      .replace(/katib-hydrate (?=wrapper|collector)/g, `${basename(this.folder)} `);
  }

  /** `adapt` changes each word of the command, as to shorten a wait. */
  start(container, { isRead = true, labels = {}, adapt = (word) => word, stdio = 'pipe' } = {}) {
    const metadata = { labels: { 'katib.kubeflow.org/trial': 'trial', ...labels } };
    const { argv, env } = startedAs(container, { metadata });
    const [program, ...args] = argv.map((word) => this.localized(traced(word, adapt)));
    const variables = Object.entries(env).map(([name, value]) => [name, this.localized(value)]);
    const PATH = this.path('bin') + delimiter + paths.get(this.shell);
    const child = spawn(program, args, {
      cwd: this.folder,
      env: { ...Object.fromEntries(variables), PATH },
      detached: true,
      stdio,
    });
    const started = { child, log: '', code: once(child, 'exit').then(([code]) => code) };
    if (isRead) child.stdout?.on('data', (data) => (started.log += data));
    return started;
  }

  trainer = (options = {}) => this.start(this.containers.trainer, options);
  collector = (options = {}) => this.start(this.containers.collector, options);

  path = (name) => join(this.folder, name);
  list = (name) => fs.readdirSync(this.path(name));
  has = (name) => fs.existsSync(this.path(name));
  read = (name) => (this.has(name) ? fs.readFileSync(this.path(name), 'latin1') : undefined);
  remove = (name) => fs.rmSync(this.path(name));

  write(name, text = '') {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /** Puts a script on the containers' PATH. */
  addProgram(name, script) {
    fs.writeFileSync(this.path(`bin/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  /** What the collector has stored, without the wrapper's last line. */
  get stored() {
    return this.read('stored')?.replace(END, '');
  }

  get message() {
    return this.read('dev/termination-log');
  }

  /** As the end of a pod does. */
  killAll() {
    for (const pid of fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
      try {
        if (fs.readlinkSync(`/proc/${pid}/cwd`) === this.folder)
          process.kill(Number(pid), 'SIGKILL');
      } catch {
        // It has ended, or is not ours.
      }
    }
  }
}

/** As the kernel does to a container that is out of memory. */
export async function kill({ child, code }) {
  process.kill(-child.pid, 'SIGKILL');
  await code;
}

/** Gives `play` a pod, once for each shell. Its containers are started when asked for. */
export function inEachShell(containers, play) {
  return Promise.all(
    SHELLS.map(async (shell) => {
      const pod = new Pod(shell, containers);
      try {
        await play(pod);
      } finally {
        pod.killAll();
      }
    }),
  );
}
