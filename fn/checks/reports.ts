/** The volume that the trainer shares with its collector, against what the trainer has there already. */
import { posix } from 'node:path';
import { finding, type Finding } from '../findings/finding';
import { metricsLocation, type MetricsLocation } from '../katib/collector';
import type { PodPlan, Trainer } from '../plan/plan';
import { mountAt } from '../plan/collector/volumes';
import { asText, at, type Json, listAt, stringAt } from '../text/json';
import type { TrialTemplate } from '../workloads/templates';
import type { Check } from './check';

export const metricsVolumes: Check = function* ({ trials }) {
  for (const { template, plan } of trials) {
    const locations = template.owners.flatMap((owner) =>
      owner.collectorKind === 'Push' ? [] : (metricsLocation(owner) ?? []),
    );
    const distinct = new Map(locations.map((location) => [location.folder, location]));
    for (const pod of plan.pods) {
      for (const location of distinct.values()) {
        const found = pod.reporter && pod.trainer && trouble(template, pod, pod.trainer, location);
        if (found) yield found;
      }
    }
  }
};

function trouble(
  { resource }: TrialTemplate,
  { pod, collector }: PodPlan,
  trainer: Trainer,
  { path, folder }: MetricsLocation,
): Finding | undefined {
  const mounts = listAt(trainer.fields, 'volumeMounts');
  const own = mountAt(folder, mounts);
  if (own === undefined) {
    const file = hiddenFile(trainer, folder, mounts);
    return file === undefined
      ? undefined
      : finding('volume-hides-command', resource.place(trainer.path), { folder, file });
  }
  const place = resource.place([...trainer.path, 'volumeMounts', mounts.indexOf(own)]);
  if (!collector)
    return at(own, 'mountPath') === folder
      ? finding('metrics-mount-taken', place, { folder })
      : undefined;
  const { format } = collector.handover;
  const volumes = listAt(pod.specFields, 'volumes');
  const volume = volumes.find((candidate) => at(candidate, 'name') === at(own, 'name'));
  const isPerTrial =
    resource.kind === 'Trial' ||
    format === 'output' ||
    /"(?:emptyDir|ephemeral)":|\$\{trialParameters\./.test(JSON.stringify([volume, own, path])) ||
    asText(at(own, 'subPathExpr')).includes('$(');
  if (isPerTrial) return undefined;
  const found = finding('metrics-file-shared', place, { path });
  // A trainer that runs alone may well overwrite the last one's file.
  const isAlone = format === 'file' && at(resource.source, 'spec', 'parallelTrialCount') === 1;
  return isAlone ? { ...found, severity: 'warning' } : found;
}

const SCRIPT = /\.(?:py|sh|R|jl|js|jar)$/;

/** The program or a script of the command, if it is in the image under that folder. */
function hiddenFile(
  { command, fields }: Trainer,
  folder: string,
  mounts: Json[],
): string | undefined {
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
