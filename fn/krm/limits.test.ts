import * as assert from 'uvu/assert';
import { execute } from '../testing/cli';
import { EXECUTABLE } from '../testing/paths';
import { suite } from '../testing/suite';
import { LIMITS } from '../text/limits';
import { readStream } from './stream';

const test = suite('limits on the input');

const table = (rows, name = 'big') =>
  `apiVersion: example.org/v1\nkind: Table\nmetadata:\n  name: ${name}\nspec:\n  rows: ${rows}\n`;
const numbers = (count) => `[${'1,'.repeat(count)}]`;
const checked = (input, megabytes) =>
  execute(process.execPath, [`--max-old-space-size=${megabytes}`, EXECUTABLE, 'check'], { input });

const laughs = Array.from({ length: 9 }, (_, at) => `&a${at + 1} [${`*a${at},`.repeat(9)}]`);

const PAST = {
  'larger than 64 MiB': () => table('a'.repeat(LIMITS.inputBytes)),
  'lines, commas, dashes and brackets': () => table(numbers(LIMITS.separators)),
  'objects and templates': () => `${table(1)}---\n`.repeat(LIMITS.objects + 1),
  'one document is larger': () => table('a'.repeat(LIMITS.documentBytes)),
  tokens: () => table(numbers(LIMITS.documentTokens)),
  'aliases expand': () => table(`[&a0 [], ${laughs.join(', ')}]`),
};
for (const [words, input] of Object.entries(PAST)) {
  test(`"${words}" is said, in a small heap too`, () => {
    const { status, stdout } = checked(input(), 256);
    assert.is(status, 1);
    assert.match(stdout, new RegExp(`^stdin.*${words}.*\\[limit-exceeded\\]`));
  });
}

test('files count together', () => {
  const text = `${table(1)}---\n`.repeat(LIMITS.objects / 2 + 1);
  const inputs = ['a', 'b'].map((name) => ({ name, text }));
  assert.throws(
    () => readStream(inputs),
    ({ finding }) => finding.code === 'limit-exceeded' && finding.file === 'b',
  );
});

test('a check holds on to no document that it only parses', () => {
  const documents = Array.from({ length: 40 }, (_, index) => table(numbers(10_000), `t${index}`));
  assert.is(checked(documents.join('---\n'), 48).status, 0);
});

test.run();
