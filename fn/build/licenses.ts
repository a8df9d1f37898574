import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Matches the folder of the package that a file belongs to, with or without a scope. */
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

type PackageJson = Record<'name' | 'version' | 'license', string>;

/** Gives the licence of each package that has code in a bundle. `inputs` are the bundle's input files. */
export function thirdPartyLicenses(root: string, inputs: readonly string[]): string {
  const folders = new Set(inputs.flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  const sections = [...folders].sort().map((folder) => licenseSection(join(root, folder)));
  return sections.join(`\n${'-'.repeat(80)}\n\n`);
}

function licenseSection(folder: string): string {
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json')) as PackageJson;
  const licenseFile = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  const text = licenseFile ? read(licenseFile).trim() : '';
  return `${name} ${version} (${license})\n\n${text}\n`;
}
