import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { engines } from '../../package.json';
import { freshCheckout } from '../checkout';
import { outputOf } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { brokenLinks } from '../links';
import { suite } from '../../fn/testing/suite';

const test = suite('the npm package, installed elsewhere');

const USER_CODE = `import { render, katibHydrate, type Finding } from 'katib-hydrate';
const findings: Finding[] = render('', { set: { 'istio.mode': 'wrap' } }).findings;
// @ts-expect-error There is no such code, which only real types can know.
if (findings[0]?.code === 'no-such-code') throw new Error();
console.log(findings[0]?.code, typeof katibHydrate.usage);
`;

const checkout = freshCheckout();
let tarball;

function packed() {
  outputOf('npm', ['ci', '--prefer-offline', '--ignore-scripts'], { cwd: checkout });
  // Without --silent, as pre-commit runs it.
  return join(checkout, outputOf('npm', ['pack'], { cwd: checkout }).trim());
}

const SOURCES = {
  'a tarball': () => (tarball ??= packed()),
  'a Git URL': () => `git+file://${checkout}`,
};

/** An environment whose `node` and `npm` are those of the program `nodeMAJOR`. */
function environmentOf(major) {
  const node = realpathSync(outputOf('sh', ['-c', `command -v node${major}`]).trim());
  // `npm run` puts the checkout's tools on the PATH, where a user has none.
  const path = process.env.PATH.split(delimiter).filter((entry) => !entry.includes('node_modules'));
  const env = { ...process.env, PATH: [dirname(node), ...path].join(delimiter) };
  assert.match(outputOf('node', ['--version'], { env }), `v${major}.`);
  return env;
}

function assertWorks(executable, root, options) {
  const quickstart = join(root, 'examples', 'quickstart');
  assert.fixture(
    outputOf(executable, ['render', join(quickstart, 'manifests')], options),
    readFileSync(join(quickstart, 'expected.yaml'), 'utf8'),
  );
  assert.ok(existsSync(join(root, 'schemas', 'katib-hydrate.schema.json')));
  assert.equal(brokenLinks(root), []);
}

const majors = engines.node.match(/(?<=\^)\d+/g);
for (const major of [majors[0], majors.at(-1)]) {
  for (const [name, source] of Object.entries(SOURCES)) {
    test(`on Node ${major}, globally from ${name}`, () => {
      const cwd = folderWith();
      const options = { cwd, env: environmentOf(major), timeout: 600_000 };
      outputOf(
        'npm',
        ['install', '--prefer-offline', '--global', '--prefix', cwd, source()],
        options,
      );
      const root = join(cwd, 'lib', 'node_modules', 'katib-hydrate');
      assertWorks(join(cwd, 'bin', 'katib-hydrate'), root, options);
    });

    test(`on Node ${major}, as a typed dependency from ${name}`, () => {
      const cwd = folderWith({ 'package.json': '{"private": true}', 'user.mts': USER_CODE });
      const options = { cwd, env: environmentOf(major), timeout: 600_000 };
      outputOf('npm', ['install', '--prefer-offline', source()], options);
      const modules = join(cwd, 'node_modules');
      assertWorks(join(modules, '.bin', 'katib-hydrate'), join(modules, 'katib-hydrate'), options);
      const flags = ['--strict', '--module', 'node16', '--target', 'es2022'];
      outputOf('node', [require.resolve('typescript/bin/tsc'), ...flags, 'user.mts'], options);
      assert.is(outputOf('node', ['user.mjs'], options), 'empty-input string\n');
    });
  }
}

test.run();
