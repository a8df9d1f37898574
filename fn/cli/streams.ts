/** Blocking reads and writes, so that nothing is still queued when the process exits. */
import { fstatSync, readSync, writeSync } from 'node:fs';
import { checkSize } from '../krm/stream';
import { LIMITS } from '../text/limits';

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

const PIPE_BYTES = 65 * 1024;

/** Node's stream objects are slow to load, so they are asked only about a device. */
export function isTerminal(descriptor: number): boolean {
  if (!fstatSync(descriptor).isCharacterDevice()) return false;
  return (
    descriptor === STDIN ? process.stdin : descriptor === STDOUT ? process.stdout : process.stderr
  ).isTTY;
}

function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A pipe that another process made non-blocking says "try again" when it is full or empty. */
function retrying(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) === 'EOF') return 0;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Stops at the size limit, of which `alreadyRead` bytes are used up, however much is on offer. */
export function readAll(descriptor: number, name: string, alreadyRead = 0): Buffer {
  const { size: expected } = fstatSync(descriptor);
  checkSize(name, alreadyRead + expected);
  let buffer = Buffer.allocUnsafe(expected > 0 ? expected + 1 : PIPE_BYTES);
  for (let size = 0; ;) {
    if (size === buffer.length) {
      // Pages cost nothing until they are written, so few large steps copy least.
      const larger = Buffer.allocUnsafe(Math.min(16 * size, LIMITS.inputBytes + 1));
      buffer.copy(larger);
      buffer = larger;
    }
    const count = retrying(() => readSync(descriptor, buffer, size, buffer.length - size, null));
    if (count === 0) return buffer.subarray(0, size);
    size += count;
    checkSize(name, alreadyRead + size);
  }
}

export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;)
    written += retrying(() => writeSync(descriptor, bytes, written));
}
