/** The stand-in images, put together from this machine's programs. */
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { folderWith } from '../../fn/testing/folders';
import { STOCK_IMAGES } from '../models/webhook';
import { outputOf } from '../player/processes';
import { ENTRYPOINT_IMAGE, IMAGE, METRIC } from '../player/scenario';

export const PROXY_IMAGE = 'localhost/proxy:1';
/** What Katib would learn from a registry. */
export const ENTRYPOINTS = { [ENTRYPOINT_IMAGE]: { entrypoint: ['echo', METRIC] } };

const STAND_INS = join(__dirname, 'stand-ins');
const PATH = 'PATH=/usr/local/bin:/usr/bin:/bin';
const PYTHON = '/opt/python/bin/python3';
const UNUSED_PYTHON =
  /^(config-.*|test|asyncio|distutils|ensurepip|idlelib|lib2to3|pydoc_data|tkinter|unittest|xml)$/;

const linesOf = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8' }).trim().split('\n');

/** A folder for one layer. `programs` bring their libraries; all three map a path in it to a source. */
function layer({ programs = {}, files = {}, links = {} }) {
  const root = folderWith();
  chmodSync(root, 0o755);
  const needs = spawnSync('ldd', Object.values(programs), { encoding: 'utf8' }).stdout;
  const libraries = (needs.match(/\/\S+(?= \(0x)/g) ?? []).map((path) => [path, path]);
  const copies = { ...Object.fromEntries(libraries), ...programs, ...files };
  for (const [path, source] of Object.entries<string>(copies))
    cpSync(realpathSync(source), join(root, path), {
      recursive: true,
      preserveTimestamps: true,
      filter: (name) => name === source || !UNUSED_PYTHON.test(basename(name)),
    });
  for (const [path, target] of Object.entries<string>(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
  return root;
}

/** Python for the stand-ins themselves, off the PATH so that generated shell cannot lean on it. */
function baseLayer() {
  const [library] = linesOf(
    '/usr/bin/python3',
    '-c',
    'import os; print(os.path.dirname(os.__file__))',
  );
  const root = layer({
    programs: { [PYTHON]: '/usr/bin/python3' },
    files: { [`/opt/python/lib/${basename(library)}`]: library },
  });
  mkdirSync(join(root, 'tmp'));
  chmodSync(join(root, 'tmp'), 0o1777);
  return root;
}

function busyboxLayer(tools) {
  const busybox = join(tools, 'debian', 'bin', 'busybox');
  const applets = linesOf(busybox, '--list').filter((name) => name !== 'busybox');
  return layer({
    files: { '/bin/busybox': busybox },
    links: Object.fromEntries(applets.map((name) => [`/bin/${name}`, 'busybox'])),
  });
}

function debianLayer() {
  const paths = linesOf('dpkg', '-L', 'coreutils', 'grep', 'sed');
  const programs = paths.filter((path) => /^(\/usr)?\/bin\/./.test(path));
  return layer({
    programs: Object.fromEntries([
      ...programs.map((path) => [path, path]),
      ['/bin/sh', '/bin/dash'],
      ['/bin/bash', '/bin/bash'],
    ]),
    links: { '/usr/local/bin/python': PYTHON, '/usr/local/bin/python3': PYTHON },
  });
}

function loadImage(node, name, config, layers) {
  const full = { ...config, Env: [PATH, ...(config.Env ?? [])] };
  return outputOf(node.script('load', name, JSON.stringify(full), ...layers));
}

/** Loads the collectors under the names of Katib's own, the proxy and the trainers. */
export async function loadStandIns(node) {
  const standIn = (name) => join(STAND_INS, name);
  const modulesIn = (folder) =>
    Object.fromEntries(['pns.py', 'rpc.py'].map((name) => [join(folder, name), standIn(name)]));

  const base = baseLayer();
  const busybox = busyboxLayer((await outputOf(node.script('tools'))).trim());
  const debian = debianLayer();
  const netcat = layer({ files: { '/usr/bin/nc': join(busybox, 'bin', 'busybox') } });
  const proxy = layer({
    programs: { '/usr/bin/nft': '/usr/sbin/nft' },
    files: { '/app/proxy': standIn('proxy.py'), ...modulesIn('/app') },
  });
  const fileCollector = layer({
    files: { '/app/file-metricscollector': standIn('file-collector.py'), ...modulesIn('/app') },
  });
  const tfeventCollector = layer({
    files: {
      '/opt/collector/main.py': standIn('tfevent-collector.py'),
      ...modulesIn('/opt/common'),
    },
  });

  const images = [
    [IMAGE, {}, [busybox]],
    [ENTRYPOINT_IMAGE, { Entrypoint: ENTRYPOINTS[ENTRYPOINT_IMAGE].entrypoint }, [busybox]],
    ['localhost/debian:1', {}, [debian, netcat]],
    [PROXY_IMAGE, { Entrypoint: ['/app/proxy'], User: '1337' }, [proxy]],
    [
      STOCK_IMAGES.File,
      { Entrypoint: ['./file-metricscollector'], WorkingDir: '/app' },
      [busybox, fileCollector],
    ],
    [
      STOCK_IMAGES.TensorFlowEvent,
      {
        Entrypoint: ['python', 'main.py'],
        WorkingDir: '/opt/collector',
        Env: ['PYTHONPATH=/opt/common'],
      },
      [debian, tfeventCollector],
    ],
  ] as const;
  for (const [name, config, layers] of images)
    await loadImage(node, name, config, [base, ...layers]);
}
