import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, since it only has to end a test that has already failed. */
const PATIENCE_MS = 120_000;
const POLL_MS = 250;

/** The first truthy result of `probe`. */
export async function until(what, probe) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const result = await probe();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(POLL_MS);
  }
}

/** A function that runs the tasks it is given in order, `width` at a time. */
export function pool(width) {
  const waiting: ((value?: unknown) => void)[] = [];
  let free = width;
  return async (task) => {
    if (free > 0) free--;
    else await new Promise((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
