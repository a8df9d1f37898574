import { join } from 'node:path';
import * as assert from 'uvu/assert';
import { execute } from '../../fn/testing/cli';
import { folderWith } from '../../fn/testing/folders';
import { ROOT } from '../../fn/testing/paths';
import { suite } from '../../fn/testing/suite';
import { ALL_SHELLS } from '../shell/images';
import { coverageIn } from '../shell/trace';

const test = suite('the tests of the generated shell');

function runWith(variables) {
  const args = [...process.execArgv, join(ROOT, 'test', 'run.ts'), 'unit', 'test/shell'];
  const env = { ...process.env, ...variables };
  const { status, stdout } = execute(process.execPath, args, { env, timeout: 900_000 });
  assert.is(status, 0, stdout);
}

test('pass in each shell that images have', () => runWith({ TEST_SHELLS: ALL_SHELLS.join() }));

test('run every line of it', () => {
  const folder = folderWith();
  runWith({ TEST_SHELLS: 'bash', SHELL_TRACE: folder });
  const { lines, missed } = coverageIn(folder);
  assert.ok(lines > 200, `only ${lines} lines`);
  assert.equal(missed, []);
});

test.run();
