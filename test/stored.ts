import { readFileSync, writeFileSync } from 'node:fs';
import * as assert from 'uvu/assert';

/** Compares text with a checked-in file. With UPDATE_GOLDENS=1 it rewrites the file, for you to read. */
export function assertMatchesFile(text, file) {
  if (process.env.UPDATE_GOLDENS === '1') writeFileSync(file, text);
  assert.fixture(
    text,
    readFileSync(file, 'utf8'),
    `${file} differs; if that is intended, run with UPDATE_GOLDENS=1`,
  );
}
