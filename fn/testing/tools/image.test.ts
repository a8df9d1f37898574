import { cpSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { hydrateResourceList } from '../../index';
import { experiment, namespace, resourceList } from '../builders';
import { freshCheckout } from '../checkout';
import { outputOf } from '../cli';
import { folderWith } from '../folders';
import { suite } from '../suite';

const test = suite('the container image');

const BASE = 'localhost/node-base';
const pathOf = (program) => realpathSync(outputOf('sh', ['-c', `command -v ${program}`]).trim());

/** No image is pulled: the base is this machine's own Node, npm and shell. */
function baseFiles() {
  const root = folderWith();
  const copy = (from, to = from) =>
    cpSync(from, join(root, to), { recursive: true, dereference: true });
  for (const [program, target] of [
    ['node', '/usr/local/bin/node'],
    ['sh', '/bin/sh'],
    ['env', '/usr/bin/env'],
  ]) {
    copy(pathOf(program), target);
    for (const library of outputOf('ldd', [pathOf(program)]).match(/\/\S+/g)) copy(library);
  }
  copy(dirname(dirname(pathOf('npm'))), '/usr/local/lib/npm');
  symlinkSync('../lib/npm/bin/npm-cli.js', join(root, 'usr/local/bin/npm'));
  mkdirSync(join(root, 'tmp'));
  const certificates = process.env.NODE_EXTRA_CA_CERTS;
  if (certificates && existsSync(certificates)) copy(certificates, '/etc/extra-ca.pem');
  writeFileSync(
    join(root, 'usr/local/lib/npm/npmrc'),
    `registry=${outputOf('npm', ['config', 'get', 'registry'])}`,
  );
  return root;
}

test('it holds only the bundle, and hydrates as nobody with no network and a read-only root', () => {
  const storage = folderWith();
  const buildah = (...args) =>
    outputOf(
      'buildah',
      [
        '--root',
        join(storage, 'root'),
        '--runroot',
        join(storage, 'run'),
        '--storage-driver',
        'vfs',
        ...args,
      ],
      { env: { ...process.env, BUILDAH_ISOLATION: 'chroot' } },
    ).trim();
  const base = buildah('from', 'scratch');
  buildah('copy', base, baseFiles(), '/');
  buildah(
    'config',
    '--env',
    'PATH=/usr/local/bin:/usr/bin:/bin',
    '--env',
    'NODE_EXTRA_CA_CERTS=/etc/extra-ca.pem',
    base,
  );
  buildah('commit', base, BASE);
  buildah(
    'build',
    '--pull-never',
    '--build-arg',
    `NODE_IMAGE=${BASE}`,
    '--tag',
    'localhost/katib-hydrate',
    freshCheckout(),
  );

  const container = buildah('from', '--pull-never', 'localhost/katib-hydrate');
  const root = buildah('mount', container);
  const filesOf = (folder) => outputOf('find', ['.', '-type', 'f'], { cwd: folder }).split('\n');
  const inBase = new Set(filesOf(buildah('mount', base)));
  assert.equal(
    filesOf(root).filter((file) => !inBase.has(file)),
    ['./usr/local/bin/katib-hydrate'],
  );

  const { User, Entrypoint } = JSON.parse(buildah('inspect', container)).OCIv1.config;
  assert.is(User, '65534:65534');
  const input = resourceList([experiment(), namespace()]);
  const confined =
    'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec chroot --userspec="$1" "$0" "$2"';
  const stdout = outputOf(
    'unshare',
    ['--net', '--mount', 'sh', '-c', confined, root, User, ...Entrypoint],
    { input, env: { PATH: `/usr/local/bin:/usr/sbin:/usr/bin:/bin` } },
  );
  assert.fixture(stdout, hydrateResourceList(input).output);
});

test.run();
