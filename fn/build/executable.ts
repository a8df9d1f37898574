/**
 * Makes a bundle a program, with V8's compiled form beside it. Compiling takes longer than hydrating an
 * Experiment, and Node 20 keeps compiled code only for a script that it is given as a string.
 */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const EXTENSION = '.v8-cache';

export function makeExecutable(file: string): void {
  const source = `(function(require){${readFileSync(file, 'utf8')}})`;
  const literal = `'${source.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n')}'`;
  const hash = createHash('sha256').update(source).digest('hex').slice(0, 12);
  // The name ties the cache to this very text and this build of Node. Any other does without it.
  const cache = `\`/${hash}-\${process.version}-\${process.platform}-\${process.arch}${EXTENSION}\``;
  const folder = dirname(file);
  for (const name of readdirSync(folder)) if (name.endsWith(EXTENSION)) rmSync(join(folder, name));

  const program = `#!/usr/bin/env node
const fs = require("node:fs"), { Script } = require("node:vm");
const source = ${literal};
let cachedData;
try { cachedData = fs.readFileSync(__dirname + ${cache}); } catch {}
new Script(source, { filename: __filename, cachedData }).runInThisContext()(require);
`;
  writeFileSync(file, program);
  chmodSync(file, 0o755);

  // Only the functions that have run are compiled, so the cache is taken after a render.
  const warmUp = `
    const script = new (require('node:vm').Script)(${literal});
    process.argv = ['', '', 'render', ${JSON.stringify(join(__dirname, 'sample.yaml'))}];
    script.runInThisContext()(require);
    require('node:fs').writeFileSync(${JSON.stringify(folder)} + ${cache}, script.createCachedData());`;
  execFileSync(process.execPath, ['--input-type=commonjs'], {
    input: warmUp,
    env: { ...process.env, NODE_OPTIONS: '' },
  });
}
