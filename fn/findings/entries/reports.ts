import type { Catalogue } from '../entry';

/** What stands between a trainer's metrics and Katib's database. */
export const REPORT_ENTRIES = {
  'report-cannot-arrive': {
    severity: 'error',
    message: 'The report cannot reach the database manager, because {reason}',
    remedy:
      'Leave collector.route at auto and give the pod a native proxy, or let the database manager take plain text, or add it to the hosts of the Sidecar.',
    why: 'A report that passes the proxy by is plain text, which strict mTLS refuses. One that goes through it needs a proxy that still runs, and knows the database manager.',
  },
  'metrics-file-shared': {
    severity: 'warning',
    message: "Every trial has its metrics at {path} of the same volume, and can report another's",
    remedy:
      'Give the mount a subPathExpr of $(KATIB_TRIAL_NAME), or write the metrics to a folder that has no mount.',
    why: "The collector shares the volume that the trainer has at the metrics' folder. A subPathExpr sets trials apart only by a variable that differs between them. It is an error, unless only the run will show that, or the collector is File and one trial runs at a time.",
  },
  'metrics-mount-taken': {
    severity: 'error',
    message: "Katib's webhook mounts a volume of its own at {folder}, so the pod will be refused",
    remedy: 'Write the metrics to a folder that has no mount.',
    why: 'A container cannot have two mounts at one path. Only a collector that we add can share yours.',
  },
  'volume-hides-command': {
    severity: 'error',
    message: 'The metrics volume is mounted over {folder}, which hides {file}',
    remedy: 'Write the metrics to a folder of their own.',
    why: "The trainer and the collector share an empty volume at the metrics' folder, as under stock Katib.",
  },
} as const satisfies Catalogue;
