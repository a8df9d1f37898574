import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The licence of each package that has code in a bundle, given the bundle's input files. */
export function thirdPartyLicenses(root: string, inputs: readonly string[]): string {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [],
  );
  const sections = [...new Set(folders)].sort().map((folder) => {
    const read = (name: string) => readFileSync(join(root, folder, name), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json')) as Record<
      'name' | 'version' | 'license',
      string
    >;
    const file = readdirSync(join(root, folder)).find((candidate) =>
      /^licen[cs]e/i.test(candidate),
    );
    return `${name} ${version} (${license})\n\n${file ? read(file).trim() : ''}\n`;
  });
  return sections.join(`\n${'-'.repeat(80)}\n\n`);
}
