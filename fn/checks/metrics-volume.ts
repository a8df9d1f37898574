/** The trainer and its collector share a volume at the metrics folder. This looks for what that conflicts with. */
import { posix } from 'node:path';
import { finding, type Finding } from '../findings/finding';
import { metricsLocation, type MetricsLocation } from '../katib/collector';
import { mountAt } from '../plan/collector/volumes';
import type { Trainer } from '../plan/plan';
import { type Json, listAt, scalarText, stringAt, valueAt } from '../text/json';
import type { Check } from './check';
import { scopeOfFile } from './pods/metrics-scope';
import { listTrialPods, type TrialPod } from './trial-pods';

export const metricsVolumeConflicts: Check = function* ({ trials }) {
  for (const trialPod of listTrialPods(trials)) {
    const { owners, reporter, trainer } = trialPod;
    if (!reporter || !trainer) continue;
    const locations = owners
      .filter(({ collectorKind }) => collectorKind !== 'Push')
      .flatMap((owner) => metricsLocation(owner) ?? []);
    const byFolder = new Map(locations.map((location) => [location.folder, location]));
    for (const location of byFolder.values()) {
      const mount = mountAt(location.folder, listAt(trainer.fields, 'volumeMounts'));
      if (mount === undefined) yield* filesHiddenByNewVolume(trialPod, trainer, location);
      else yield* conflictsWithUsersMount(trialPod, trainer, location, mount);
    }
  }
};

/** The trainer has no volume at the metrics folder, so it gets a new one, which hides the image's files there. */
function* filesHiddenByNewVolume(
  trialPod: TrialPod,
  trainer: Trainer,
  { folder }: MetricsLocation,
): Iterable<Finding> {
  const mountsInside = listAt(trainer.fields, 'volumeMounts')
    .map((mount) => scalarText(valueAt(mount, 'mountPath')))
    .filter((mountPath) => isUnder(folder, `/${mountPath}`));
  const isMounted = (file: string) => mountsInside.some((mountPath) => isUnder(mountPath, file));
  const file = listFilesRun(trainer).find((file) => isUnder(folder, file) && !isMounted(file));
  if (file) yield finding('volume-hides-command', trialPod.place(trainer.path), { folder, file });
}

/** The user has mounted a volume of their own at the metrics folder. */
function* conflictsWithUsersMount(
  trialPod: TrialPod,
  trainer: Trainer,
  { path, folder }: MetricsLocation,
  mount: Json,
): Iterable<Finding> {
  const { collector, trial } = trialPod;
  const { resource, reader } = trial.template;
  const mountPath = valueAt(mount, 'mountPath');
  const writtenMounts = listAt(reader.get(trainer.path), 'volumeMounts');
  const index = writtenMounts.findIndex((written) => valueAt(written, 'mountPath') === mountPath);
  // A mount that comes from a runtime or a patch is not among the container's own.
  const place = trialPod.place(index < 0 ? trainer.path : [...trainer.path, 'volumeMounts', index]);
  if (!collector) {
    // Katib's webhook will add a second mount at the same path.
    if (mountPath === folder) yield finding('metrics-mount-taken', place, { folder });
    return;
  }

  const { format } = collector.handover;
  // A lone Trial has no other trials to share a file with.
  if (resource.kind === 'Trial' || format === 'output') return;
  const scope = scopeOfFile(trialPod, mount, path);
  if (scope === 'perTrial') return;
  const found = finding('metrics-file-shared', place, { path });
  // Where one trial runs at a time, each may well overwrite the file of the trial before.
  const runsAlone =
    format === 'file' && valueAt(resource.source, 'spec', 'parallelTrialCount') === 1;
  yield runsAlone || scope === 'unknown' ? found : { ...found, severity: 'error' };
}

function isUnder(folder: string, file: string): boolean {
  return !posix.relative(`/${folder}`, file).startsWith('..');
}

const SCRIPT_FILE = /\.(?:py|sh|R|jl|js|jar)$/;

/** The absolute paths of the program and the scripts in a command, as far as the command shows them. */
function listFilesRun({ command, fields }: Trainer): string[] {
  // A script with several commands may well fetch the file first.
  if (command.items.some((item) => /[;&|>\n]/.test(item))) return [];
  const [program = '', ...words] = command.items.join(' ').split(' ');
  const files = words.filter((word) => SCRIPT_FILE.test(word) && !word.includes('='));
  if (program.includes('/')) files.unshift(program);

  const workingDir = stringAt(fields, 'workingDir');
  return files.flatMap((file) => {
    if (file.startsWith('/')) return file;
    return workingDir ? posix.join('/', workingDir, file) : [];
  });
}
