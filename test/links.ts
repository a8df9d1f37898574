import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function pagesIn(root, folder) {
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));
}

/** The files that a page links to, as paths from the root. */
export function linksOf(root, page) {
  return Array.from(
    readFileSync(join(root, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ([, target]) => join(dirname(page), target),
  );
}

/** The links of the manual and the examples that lead nowhere, in a checkout or an installed package. */
export function brokenLinks(root) {
  const pages = readdirSync(root).filter((name) => name.endsWith('.md'));
  return [...pages, ...pagesIn(root, 'docs'), ...pagesIn(root, 'examples')]
    .flatMap((page) => linksOf(root, page))
    .filter((link) => !existsSync(join(root, link)));
}
