import { diffLines } from 'diff';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as assert from 'uvu/assert';
import { OPTIONS } from '../fn/cli/arguments';
import { HELP } from '../fn/cli/help';
import { CODES } from '../fn/findings/catalogue';
import { brokenLinks, linksOf, pagesIn } from './links';
import { ROOT } from '../fn/testing/paths';
import { configurationPage, findingsPage } from './reference';
import { assertMatchesFile } from './stored';
import { suite } from '../fn/testing/suite';

const test = suite('the manual');

test('the findings page is current', () =>
  assertMatchesFile(findingsPage(), join(ROOT, 'docs', 'findings.md')));

test('the findings page has every code', () =>
  assert.equal(
    findingsPage()
      .match(/(?<=^### ).*/gm)
      .sort(),
    CODES.toSorted(),
  ));

test('the configuration page is current', () =>
  assertMatchesFile(configurationPage(), join(ROOT, 'docs', 'configuration.md')));

test('--help and the commands page each list exactly the options that there are', () => {
  const [page] = readFileSync(join(ROOT, 'docs', 'commands.md'), 'utf8').split('## Input');
  const listed = (text) => text.match(/(?<=^(?: {2}|\| `)(?:-\w`?, `?)?--)[a-z-]+/gm).sort();
  const options = [...Object.keys(OPTIONS), 'help', 'version'].sort();
  assert.equal([listed(HELP), listed(page)], [options, options]);
});

test('every link leads to a file, and the README lists every page', () => {
  assert.equal(brokenLinks(ROOT), []);
  assert.equal(
    pagesIn(ROOT, 'docs').filter((page) => !linksOf(ROOT, 'README.md').includes(page)),
    [],
  );
});

test('every link to a heading leads to one', () => {
  const pages = [
    'README.md',
    'CHANGELOG.md',
    ...pagesIn(ROOT, 'docs'),
    ...pagesIn(ROOT, 'examples'),
  ].map((page) => [page, readFileSync(join(ROOT, page), 'utf8')]);
  const slug = (title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const headings = pages.flatMap(([page, text]) =>
    Array.from(text.matchAll(/^#+ (.*)/gm), ([, title]) => `${page}#${slug(title)}`),
  );
  const links = pages.flatMap(([page, text]) =>
    Array.from(
      text.matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)/g),
      ([, file, heading]) => `${file ? join(dirname(page), file) : page}#${heading}`,
    ),
  );
  assert.ok(links.length > 0);
  assert.equal(
    links.filter((link) => !headings.includes(link)),
    [],
  );
});

test("the README's diff is the quickstart's, shortened", () => {
  const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
  const source = read('examples', 'quickstart', 'manifests', 'experiment.yaml');
  const real = diffLines(source, read('examples', 'quickstart', 'expected.yaml'))
    .map(({ added, value }) => value.replace(/^(?=.)/gm, added ? '+' : ' '))
    .join('');
  let from = 0;
  for (const part of /```diff\n(.*?)```/s.exec(read('README.md'))[1].split(' ...\n')) {
    from = real.indexOf(`\n${part}`, from);
    assert.ok(from >= 0, part);
  }
});

test.run();
