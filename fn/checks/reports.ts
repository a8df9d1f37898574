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
    const locations = owners.flatMap((owner) =>
      owner.collectorKind === 'Push' ? [] : (metricsLocation(owner) ?? []),
    );
    if (!reporter || !trainer) continue;
    for (const location of new Map(locations.map((one) => [one.folder, one])).values())
      yield* troubles(placed, trainer, location);
  }
};

function* troubles(
  placed: PlacedPod,
  trainer: Trainer,
  location: MetricsLocation,
): Iterable<Finding> {
  const { collector, trial } = placed;
  const { path, folder } = location;
  const { resource } = trial.template;
  const mounts = listAt(trainer.fields, 'volumeMounts');
  const own = mountAt(folder, mounts);
  const file = own === undefined && hiddenFile(trainer, folder, mounts);
  if (file) yield finding('volume-hides-command', placed.place(trainer.path), { folder, file });
  if (own === undefined) return;
  const written = listAt(trial.template.reader.get(trainer.path), 'volumeMounts');
  const index = written.findIndex((mount) => at(mount, 'mountPath') === at(own, 'mountPath'));
  // A runtime or a patch may have brought the mount.
  const place = placed.place(index < 0 ? trainer.path : [...trainer.path, 'volumeMounts', index]);
  if (!collector && at(own, 'mountPath') === folder)
    yield finding('metrics-mount-taken', place, { folder });
  if (!collector) return;
  const { format } = collector.handover;
  if (resource.kind === 'Trial' || format === 'output') return;
  const scope = scopeOfFile(placed, own, path);
  if (scope === 'own') return;
  const found = finding('metrics-file-shared', place, { path });
  // A trainer that runs alone may well overwrite the last one's file.
  const isAlone = format === 'file' && at(resource.source, 'spec', 'parallelTrialCount') === 1;
  yield isAlone || scope === 'unsure' ? found : { ...found, severity: 'error' };
}

const SCRIPT = /\.(?:py|sh|R|jl|js|jar)$/;

/** The program or a script of the command, if it is in the image under that folder. */
function hiddenFile({ command, fields }: Trainer, folder: string, mounts: Json[]) {
  const isUnder = (parent: string, file: string) =>
    !posix.relative(`/${parent}`, file).startsWith('..');
  const inner = mounts
    .map((mount) => asText(at(mount, 'mountPath')))
    .filter((mountPath) => isUnder(folder, `/${mountPath}`));
  const workingDir = stringAt(fields, 'workingDir');
  // A script with several commands may well fetch the file first.
  if (command.items.some((item) => /[;&|>\n]/.test(item))) return undefined;
  return command.items
    .join(' ')
    .split(' ')
    .filter((word, index) =>
      index === 0 ? word.includes('/') : SCRIPT.test(word) && !word.includes('='),
    )
    .flatMap((word) =>
      word.startsWith('/') ? word : workingDir ? posix.join('/', workingDir, word) : [],
    )
    .find((file) => isUnder(folder, file) && !inner.some((mountPath) => isUnder(mountPath, file)));
}
