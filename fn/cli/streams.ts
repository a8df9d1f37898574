/** Blocking reads and writes, so that nothing is still queued when the process exits. */
import { readSync, writeSync } from 'node:fs';
import { checkSize } from '../krm/stream';

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

const CHUNK_BYTES = 1024 * 1024;

export function errorCode(error: unknown): string | undefined {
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
  const chunks: Buffer[] = [];
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  let size = 0;
  for (;;) {
    const count = retrying(() => readSync(descriptor, buffer));
    if (count === 0) return Buffer.concat(chunks, size);
    size += count;
    checkSize(name, alreadyRead + size);
    chunks.push(Buffer.from(buffer.subarray(0, count)));
  }
}

export function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;)
    written += retrying(() => writeSync(descriptor, bytes, written));
}
