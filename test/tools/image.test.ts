import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { hydrateResourceList } from '../../fn/index';
import { experiment, namespace, resourceList } from '../../fn/testing/builders';
import { freshCheckout } from '../checkout';
import { execute, outputOf } from '../../fn/testing/cli';
import { EXAMPLES, hydrationIn } from '../examples';
import { folderWith } from '../../fn/testing/folders';
import { EXECUTABLE } from '../../fn/testing/paths';
import { readAll } from '../../fn/testing/second-reader';
import { suite } from '../../fn/testing/suite';

const test = suite('the container images');

const NODE_BASE = 'localhost/node-base';
const PATH = '/usr/local/bin:/usr/bin:/bin';
const pathOf = (program) => realpathSync(outputOf('sh', ['-c', `command -v ${program}`]).trim());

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

/** No image is pulled: a base holds this machine's own programs, and what `addMore` puts in its root. */
function makeBase(name, programs, addMore = undefined) {
  const base = buildah('from', 'scratch');
  const root = buildah('mount', base);
  const copy = (from, to = from) =>
    cpSync(from, join(root, to), { recursive: true, dereference: true });
  for (const target of ['/bin/sh', '/usr/bin/env', ...programs]) {
    const program = pathOf(basename(target));
    copy(program, target);
    for (const library of execute('ldd', [program]).stdout.match(/\/\S+/g) ?? []) copy(library);
  }
  mkdirSync(join(root, 'tmp'));
  addMore?.(root, copy);
  buildah(
    'config',
    '--env',
    `PATH=${PATH}`,
    '--env',
    'NODE_EXTRA_CA_CERTS=/etc/extra-ca.pem',
    base,
  );
  buildah('commit', '--disable-compression', base, name);
  return base;
}

function addNpm(root, copy) {
  copy(dirname(dirname(pathOf('npm'))), '/usr/local/lib/npm');
  symlinkSync('../lib/npm/bin/npm-cli.js', join(root, 'usr/local/bin/npm'));
  const certificates = process.env.NODE_EXTRA_CA_CERTS;
  if (certificates && existsSync(certificates)) copy(certificates, '/etc/extra-ca.pem');
  writeFileSync(
    join(root, 'usr/local/lib/npm/npmrc'),
    `registry=${outputOf('npm', ['config', 'get', 'registry'])}`,
  );
}

/** Runs a command in an image's files as `user`, with no network and a read-only root. */
function confined(root, user, command, { input = '', env = {} } = {}) {
  const script = `mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && mount -t tmpfs tmp "$0/tmp" &&
    exec chroot --userspec="${user}" "$0" "$@"`;
  return outputOf('unshare', ['--net', '--mount', 'sh', '-c', script, root, ...command], {
    input,
    env: { ...env, PATH: `${PATH}:/usr/sbin` },
  });
}

const checkout = freshCheckout();
const build = (tag, ...args) => buildah('build', '--pull-never', '--tag', tag, ...args, checkout);

test('it holds only the bundle, and hydrates as nobody with no network and a read-only root', () => {
  const base = makeBase(NODE_BASE, ['/usr/local/bin/node'], addNpm);
  build('localhost/katib-hydrate', '--build-arg', `NODE_IMAGE=${NODE_BASE}`);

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
  assert.fixture(confined(root, User, Entrypoint, { input }), hydrateResourceList(input).output);
});

test('the argocd target holds the plugin, which builds an overlay as uid 999', () => {
  // Like Argo CD's image, this one has the libraries that Node needs, and no Node.
  const programs = ['node', 'kustomize'].map((name) => `/usr/local/bin/${name}`);
  makeBase('localhost/argocd-base', programs, (root, copy) => {
    rmSync(join(root, programs[0]));
    copy(join(EXAMPLES, 'ci'), '/repo');
  });
  // The first test has run the build stage.
  const built = folderWith();
  cpSync(EXECUTABLE, join(built, 'src', 'dist', 'katib-hydrate.js'));
  build(
    'localhost/sidecar',
    '--target=argocd',
    `--build-context=build=${built}`,
    '--build-arg=ARGOCD_IMAGE=localhost/argocd-base',
    `--build-arg=GLIBC_NODE_IMAGE=${NODE_BASE}`,
    `--build-arg=NODE_IMAGE=${NODE_BASE}`,
  );

  const container = buildah('from', '--pull-never', 'localhost/sidecar');
  const root = buildah('mount', container);
  const [plugin] = readAll(
    readFileSync(`${root}/home/argocd/cmp-server/config/plugin.yaml`, 'utf8'),
  );
  const { command, args } = plugin.spec.generate;
  const { User } = JSON.parse(buildah('inspect', container)).OCIv1.config;
  assert.is(User, '999:999');
  const stdout = confined(root, User, ['env', '-C', '/repo/overlays/dev', ...command, ...args], {
    env: { ARGOCD_APP_NAMESPACE: 'ranking-dev' },
  });
  assert.equal(hydrationIn(stdout), { 'margin-dev': true });
});

test.run();
