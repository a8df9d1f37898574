/** The folder in which a render prepares its files. While it is there, other renders wait their turn. */
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fail } from '../../findings/finding';

/** No file in it ends in .yaml, so tools that apply the output pass over it. */
const PREFIX = '.katib-hydrate-staging';
const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 100;

/** Each render announces itself before it looks for others, so two never both go on. */
export function claimStaging(folder: string): string {
  const deadline = Date.now() + PATIENCE_MS;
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
      const problem = 'another render is writing here. If none is, remove this folder';
      fail('unwritable-output', { file: join(folder, busy) }, { problem });
    }
    // Two that both gave way should not meet again.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}

/** A render that was killed leaves its folder behind. In a container, the next one may have the same pid. */
function isInUse(name: string): boolean {
  const pid = Number(name.slice(PREFIX.length).split('-')[1]);
  if (!(pid > 0) || pid === process.pid) return false;
  try {
    // The signal 0 only asks whether the process is there.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
