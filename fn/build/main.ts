/** Builds dist/: the executable and the library, each one file that needs no other package. */
import { type BuildOptions, buildSync } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { chmodSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { writeGoTypes } from './go-types';
import { thirdPartyLicenses } from './licenses';
import { writeValidator } from './validator';

const root = join(__dirname, '..', '..');

/** Writes one bundle, and returns the files that went into it. */
function bundle(entry: string, outfile: string, options: BuildOptions): string[] {
  const { metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    // Use yaml's browser build. Its Node build is slower, since it reads an environment variable for every token.
    alias: { yaml: join(dirname(require.resolve('yaml/package.json')), 'browser', 'index.js') },
    legalComments: 'none',
    ...options,
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

writeValidator(join(root, 'fn', 'config', 'generated'));
const kubernetesSchema = writeGoTypes(join(root, 'fn', 'katib', 'go', 'table.js'));

const executable = 'dist/katib-hydrate.js';
const inputs = [
  relative(root, kubernetesSchema),
  ...bundle('fn/cli/main.ts', executable, {
    minify: true,
    banner: { js: '#!/usr/bin/env node' },
    // Node loads a script of plain functions about 10 ms sooner.
    supported: { arrow: false },
  }),
  ...bundle('fn/index.ts', 'dist/index.js', {}),
];
chmodSync(join(root, executable), 0o755);
writeFileSync(join(root, 'dist', 'THIRD-PARTY-LICENSES'), thirdPartyLicenses(root, inputs));

// The type declarations take half of the build's time, and `npm test` does not need them.
if (!process.argv.includes('--no-types')) {
  execFileSync(
    process.execPath,
    [require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.types.json'],
    { cwd: root, stdio: 'inherit' },
  );
}
