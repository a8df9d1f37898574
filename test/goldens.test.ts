import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatCheckOutput } from '../fn/cli/report';
import { filesIn } from '../fn/testing/folders';
import { assertLaws, assertStable } from '../fn/testing/laws';
import { ROOT } from '../fn/testing/paths';
import { assertMatchesFile } from './stored';
import { suite } from '../fn/testing/suite';

const test = suite('golden cases');
const CASES = join(ROOT, 'testdata', 'cases');

for (const name of readdirSync(CASES)) {
  test(name, () => {
    const files = filesIn(join(CASES, name));
    const { output, findings } = assertLaws(files['input.yaml'], files['config.yaml']);
    assertMatchesFile(output, join(CASES, name, 'expected.yaml'));
    assertMatchesFile(
      formatCheckOutput(findings, 'text', false),
      join(CASES, name, 'findings.txt'),
    );
  });
}

test('another process gives the same', assertStable);

test.run();
