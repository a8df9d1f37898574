/** Blocking reads and writes, so that nothing is still queued when the process exits. */
import { fstatSync, readSync, writeSync } from 'node:fs';
import { enforceLimit, LIMITS } from '../text/limits';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const PIPE_BYTES = 64 * 1024;

export function isTerminal(descriptor: number): boolean {
  // Node's stream objects are slow to load, so files and pipes are ruled out without them.
  if (!fstatSync(descriptor).isCharacterDevice()) return false;
  if (descriptor === STDIN) return process.stdin.isTTY;
  if (descriptor === STDOUT) return process.stdout.isTTY;
  return process.stderr.isTTY;
}

/** Blocks the process. Node has no other synchronous sleep than a wait for a value that never changes. */
export function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** A pipe that another process has made non-blocking fails with EAGAIN while it is full or empty. */
function retryWhileBusy(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      sleep(1);
    }
  }
}

/** Reads to the end, or fails as soon as the size limit is passed. `alreadyRead` bytes of that limit are used up. */
export function readAll(descriptor: number, alreadyRead: number): Buffer {
  const fileSize = Math.min(fstatSync(descriptor).size, LIMITS.inputBytes);
  const chunks: Buffer[] = [];
  let total = alreadyRead;
  // A file is read as one chunk. A pipe has the size 0.
  let chunkSize = fileSize || PIPE_BYTES;
  for (;;) {
    const chunk = Buffer.allocUnsafe(chunkSize);
    const count = retryWhileBusy(() => readSync(descriptor, chunk));
    if (count === 0) break;
    total += count;
    enforceLimit('inputBytes', total);
    // A chunk that is partly filled is copied, so that its unused memory can be freed.
    chunks.push(count < chunkSize ? Buffer.from(chunk.subarray(0, count)) : chunk);
    chunkSize = PIPE_BYTES;
  }
  // Buffer.concat would copy even a single chunk.
  const [first] = chunks;
  return first && chunks.length === 1 ? first : Buffer.concat(chunks);
}

export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  while (written < bytes.length) {
    written += retryWhileBusy(() => writeSync(descriptor, bytes, written));
  }
}
