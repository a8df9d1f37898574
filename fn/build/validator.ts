import Ajv from 'ajv';
import standaloneCode from 'ajv/dist/standalone';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SCHEMA } from '../config/schema';

const TYPES = `import type { ValidateFunction } from 'ajv';
declare const validate: ValidateFunction;
export = validate;
`;

/** Compiles the config's schema to a validator. Doing that at start-up would take longer than hydrating an Experiment. */
export function writeValidator(folder: string): void {
  const ajv = new Ajv({
    code: { source: true },
    // The validator also writes the schema's defaults into the config, where a key is missing or empty.
    useDefaults: 'empty',
    allowUnionTypes: true,
    strictTypes: false,
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'validator.js'), standaloneCode(ajv, ajv.compile(SCHEMA)));
  writeFileSync(join(folder, 'validator.d.ts'), TYPES);
}
