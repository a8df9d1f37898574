/** The staging folder, in which a render prepares its files. While it exists, other renders into the same output folder wait. */
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fail } from '../../findings/finding';
import { sleep } from '../streams';

/** A staging folder is named PREFIX-PID-RANDOM. No file in it ends in .yaml, so tools that apply the output skip them. */
const PREFIX = '.katib-hydrate-staging';
const TIMEOUT_MS = 10_000;
const LONGEST_PAUSE_MS = 100;

/**
 * Creates a staging folder once no other render has one, and returns its path. A render creates its own
 * folder before it looks for others, so two renders can never both go on.
 */
export function acquireStagingFolder(folder: string): string {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const staging = mkdtempSync(join(folder, `${PREFIX}-${process.pid}-`));
    const others = readdirSync(folder).filter(
      (name) => name.startsWith(PREFIX) && name !== basename(staging),
    );
    const busy = others.find(isInUse);
    if (busy === undefined) {
      for (const name of others) rmSync(join(folder, name), { recursive: true, force: true });
      return staging;
    }
    rmSync(staging, { recursive: true });
    if (Date.now() > deadline) {
      const problem =
        'another render is writing to the same output folder. If no render is running, remove this staging folder';
      fail('unwritable-output', { file: join(folder, busy) }, { problem });
    }
    // The pause is random, so that two renders that both gave way do not collide again.
    sleep(Math.random() * LONGEST_PAUSE_MS);
  }
}

/** Whether the render that made a staging folder still runs. A render that was killed leaves its folder behind. */
function isInUse(name: string): boolean {
  const pid = Number(name.slice(PREFIX.length).split('-')[1]);
  if (Number.isNaN(pid) || pid <= 0) return false;
  // In a container, this process may have the same pid as the render that was killed.
  if (pid === process.pid) return false;
  try {
    // The signal 0 only asks whether the process is there.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
