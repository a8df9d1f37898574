/** Blocking reads and writes, so that nothing is still queued when the process exits. */
import { fstatSync, readSync, writeSync } from 'node:fs';
import { holdTo, LIMITS } from '../text/limits';

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const PIPE_BYTES = 64 * 1024;

/** Node's stream objects are slow to load, so they are asked only about a device. */
export function isTerminal(descriptor: number): boolean {
  if (!fstatSync(descriptor).isCharacterDevice()) return false;
  return (
    descriptor === STDIN ? process.stdin : descriptor === STDOUT ? process.stdout : process.stderr
  ).isTTY;
}

/** A pipe that another process made non-blocking says "try again" when it is full or empty. */
function retrying(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Stops at the size limit, of which `alreadyRead` bytes are used up, however much is on offer. */
export function readAll(descriptor: number, alreadyRead: number): Buffer {
  // A file comes in one piece, which needs no copy.
  const whole = Math.min(fstatSync(descriptor).size, LIMITS.inputBytes);
  const chunks: Buffer[] = [];
  for (let size = alreadyRead, room = whole || PIPE_BYTES; ; room = PIPE_BYTES) {
    const chunk = Buffer.allocUnsafe(room);
    const count = retrying(() => readSync(descriptor, chunk));
    if (count === 0) return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
    holdTo('inputBytes', (size += count));
    chunks.push(count < room ? Buffer.from(chunk.subarray(0, count)) : chunk);
  }
}

export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;)
    written += retrying(() => writeSync(descriptor, bytes, written));
}
