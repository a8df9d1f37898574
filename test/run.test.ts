import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { folderWith } from '../fn/testing/folders';
import { suite } from '../fn/testing/suite';

const test = suite('the test runner');

function run(body) {
  const source = `const test = require(${JSON.stringify(join(__dirname, '..', 'fn', 'testing', 'suite.ts'))}).suite('s');\n${body}`;
  const folder = folderWith(body === undefined ? {} : { 'a.test.ts': source });
  return spawnSync(process.execPath, [...process.execArgv, join(__dirname, 'run.ts'), folder], {
    encoding: 'utf8',
  });
}

test('passes a sound file', () => {
  const { status, stdout } = run(`test('a', () => {}); test.run();`);
  assert.is(status, 0);
  assert.match(stdout, '1 passed, 0 failed');
});

const ACCIDENTS = {
  'a before hook throws': `test.before(() => { throw new Error(); }); test('a', () => {}); test.run();`,
  'a non-Error is thrown': `test('a', () => { throw 'no'; }); test.run();`,
  'run() is missing': `test('a', () => {});`,
  '.only is left in': `test.only('a', () => {}); test('b', () => {}); test.run();`,
  'a test never ends': `test('a', () => new Promise(() => {})); test.run();`,
  'a file has no test': `test.run();`,
  'no file matches': undefined,
};
for (const [accident, body] of Object.entries(ACCIDENTS)) {
  test(`fails when ${accident}`, () => assert.is(run(body).status, 1));
}

test.run();
