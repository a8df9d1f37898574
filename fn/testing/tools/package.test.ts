import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { freshCheckout } from '../checkout';
import { outputOf } from '../cli';
import { EXAMPLES } from '../examples';
import { folderWith } from '../folders';
import { suite } from '../suite';

const test = suite('the npm package, installed elsewhere');

const USER_CODE = `import { render, katibHydrate, type Finding } from 'katib-hydrate';
const findings: Finding[] = render('', { set: { 'istio.mode': 'wrap' } }).findings;
// @ts-expect-error There is no such code, which only real types can know.
if (findings[0]?.code === 'no-such-code') throw new Error();
console.log(findings[0]?.code, typeof katibHydrate.usage);
`;

function installed(source) {
  const cwd = folderWith({ 'package.json': '{"private": true}', 'user.mts': USER_CODE });
  outputOf('npm', ['install', '--prefer-offline', source], { cwd });
  const quickstart = join(EXAMPLES, 'quickstart');
  const stdout = outputOf(
    join(cwd, 'node_modules', '.bin', 'katib-hydrate'),
    ['render', join(quickstart, 'manifests')],
    { cwd },
  );
  assert.fixture(stdout, readFileSync(join(quickstart, 'expected.yaml'), 'utf8'));
  return cwd;
}

test('from npm pack, with its schema and a typed library', () => {
  const checkout = freshCheckout();
  outputOf('npm', ['ci', '--prefer-offline', '--ignore-scripts'], { cwd: checkout });
  // Without --silent, as pre-commit runs it.
  const tarball = outputOf('npm', ['pack'], { cwd: checkout }).trim();
  const cwd = installed(join(checkout, tarball));
  assert.ok(
    existsSync(join(cwd, 'node_modules', 'katib-hydrate', 'schemas', 'katib-hydrate.schema.json')),
  );
  outputOf(
    process.execPath,
    [
      require.resolve('typescript/bin/tsc'),
      '--strict',
      '--module',
      'node16',
      '--target',
      'es2022',
      'user.mts',
    ],
    { cwd },
  );
  assert.is(outputOf(process.execPath, ['user.mjs'], { cwd }), 'empty-input string\n');
});

test('from a Git URL', () => void installed(`git+file://${freshCheckout()}`));

test.run();
