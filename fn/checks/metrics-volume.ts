/** The volume that the trainer shares with its collector, against what the trainer has there already. */
import { posix } from 'node:path';
import { finding, type Finding } from '../findings/finding';
import { metricsLocation, type MetricsLocation } from '../katib/collector';
import type { Trainer } from '../plan/plan';
import { mountAt } from '../plan/collector/volumes';
import { asText, at, type Json, listAt, stringAt } from '../text/json';
import type { Check } from './check';
import { scopeOfFile } from './pods/metrics-scope';
import { type PlacedPod, podsIn } from './trial-pods';

export const metricsVolumes: Check = function* ({ trials }) {
  for (const placed of podsIn(trials)) {
    const { owners, reporter, trainer } = placed;
    if (!reporter || !trainer) continue;
    const locations = owners
      .filter(({ collectorKind }) => collectorKind !== 'Push')
      .flatMap((owner) => metricsLocation(owner) ?? []);
    const byFolder = new Map(locations.map((location) => [location.folder, location]));
    for (const location of byFolder.values()) {
      const mount = mountAt(location.folder, listAt(trainer.fields, 'volumeMounts'));
      if (mount === undefined) yield* hiddenByNewVolume(placed, trainer, location);
      else yield* clashesWithOwnMount(placed, trainer, location, mount);
    }
  }
};

/** The trainer has no volume at the metrics folder, so it gets one, which covers what its image has there. */
function* hiddenByNewVolume(
  placed: PlacedPod,
  trainer: Trainer,
  { folder }: MetricsLocation,
): Iterable<Finding> {
  const mountsInside = listAt(trainer.fields, 'volumeMounts')
    .map((mount) => asText(at(mount, 'mountPath')))
    .filter((mountPath) => isUnder(folder, `/${mountPath}`));
  const isMounted = (file: string) => mountsInside.some((mountPath) => isUnder(mountPath, file));
  const file = filesRunBy(trainer).find((file) => isUnder(folder, file) && !isMounted(file));
  if (file) yield finding('volume-hides-command', placed.place(trainer.path), { folder, file });
}

function* clashesWithOwnMount(
  placed: PlacedPod,
  trainer: Trainer,
  { path, folder }: MetricsLocation,
  mount: Json,
): Iterable<Finding> {
  const { collector, trial } = placed;
  const { resource, reader } = trial.template;
  const mountPath = at(mount, 'mountPath');
  const written = listAt(reader.get(trainer.path), 'volumeMounts');
  const index = written.findIndex((one) => at(one, 'mountPath') === mountPath);
  // A runtime or a patch may have brought the mount.
  const place = placed.place(index < 0 ? trainer.path : [...trainer.path, 'volumeMounts', index]);
  if (!collector) {
    // Katib's webhook will add a second mount at the same path.
    if (mountPath === folder) yield finding('metrics-mount-taken', place, { folder });
    return;
  }

  const { format } = collector.handover;
  if (resource.kind === 'Trial' || format === 'output') return;
  const scope = scopeOfFile(placed, mount, path);
  if (scope === 'own') return;
  const found = finding('metrics-file-shared', place, { path });
  // A trainer that runs alone may well overwrite the last one's file.
  const runsAlone = format === 'file' && at(resource.source, 'spec', 'parallelTrialCount') === 1;
  yield runsAlone || scope === 'unsure' ? found : { ...found, severity: 'error' };
}

function isUnder(folder: string, file: string): boolean {
  return !posix.relative(`/${folder}`, file).startsWith('..');
}

const SCRIPT = /\.(?:py|sh|R|jl|js|jar)$/;

/** The absolute paths of the program and the scripts in a command, as far as the command shows them. */
function filesRunBy({ command, fields }: Trainer): string[] {
  // A script with several commands may well fetch the file first.
  if (command.items.some((item) => /[;&|>\n]/.test(item))) return [];
  const [program = '', ...words] = command.items.join(' ').split(' ');
  const files = words.filter((word) => SCRIPT.test(word) && !word.includes('='));
  if (program.includes('/')) files.unshift(program);

  const workingDir = stringAt(fields, 'workingDir');
  return files.flatMap((file) => {
    if (file.startsWith('/')) return file;
    return workingDir ? posix.join('/', workingDir, file) : [];
  });
}
