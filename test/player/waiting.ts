import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, since it only has to end a test that has already failed. */
export const PATIENCE_MS = 1000 * Number(process.env.PATIENCE_SECONDS ?? 300);

/** The first truthy result of `probe`. One that makes a request should name a longer interval. */
export async function until(what, probe, intervalMs = 100) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const result = await probe();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(intervalMs);
  }
}

/** Runs `task` for each item in order, `width` at a time. */
export async function inParallel(width, items, task) {
  const queue = [...items];
  const work = async () => {
    while (queue.length > 0) await task(queue.shift());
  };
  await Promise.all(Array.from({ length: width }, work));
}
