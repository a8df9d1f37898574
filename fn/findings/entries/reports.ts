import { type Catalogue, MAY_BE_RUNNING } from '../entry';

/** What can keep a trainer's metrics from reaching Katib's database. */
export const REPORT_ENTRIES = {
  'report-cannot-arrive': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message: "The trial's metrics cannot reach Katib's database manager, because {reason}",
    remedy:
      'Leave collector.route at auto and run the proxy as a native sidecar, or let the database manager take plain text, or add it to the hosts of the Sidecar.',
    why: 'Metrics that bypass the proxy are sent as plain text, which strict mTLS refuses. To send them through the proxy, the proxy must still be running, and must know the database manager.',
  },
  'metrics-file-shared': {
    severity: 'warning',
    otherSeverities: {
      error: `the trials are sure to share the path, unless the collector is File and they run one at a time, or ${MAY_BE_RUNNING}`,
    },
    message:
      "Every trial writes its metrics to {path} on the same volume, so a trial can report another trial's metrics",
    remedy:
      'Give the mount a subPathExpr of $(KATIB_TRIAL_NAME), or write the metrics to a folder that has no mount.',
    why: 'The collector reads the volume that the training container has at the metrics folder. A subPathExpr separates trials only if it uses a variable that differs between them.',
  },
  'metrics-mount-taken': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message:
      "Kubernetes will refuse this pod, because Katib's webhook mounts a second volume at {folder}",
    remedy: 'Write the metrics to a folder that has no mount.',
    why: 'A container cannot have two mounts at one path. Only a collector that katib-hydrate adds can share your volume.',
  },
  'volume-hides-command': {
    severity: 'error',
    otherSeverities: { warning: MAY_BE_RUNNING },
    message:
      'The command will fail, because the metrics volume is mounted over {folder} and hides {file}',
    remedy: 'Write the metrics to a folder of their own.',
    why: 'The training container and the collector share an empty volume at the metrics folder, as they do without katib-hydrate.',
  },
} as const satisfies Catalogue;
