import { COMMAND, experiment } from '../builders';
import { collector, remedies, STOPS, withConfig } from './parts';

export const strictDatabase = (mode = 'STRICT') => ({
  apiVersion: 'security.istio.io/v1',
  kind: 'PeerAuthentication',
  metadata: { name: 'db', namespace: 'kubeflow' },
  spec: {
    mtls: { mode },
    selector: { matchLabels: { 'katib.kubeflow.org/component': 'db-manager' } },
  },
});
export const narrowSidecar = (...hosts) => ({
  apiVersion: 'networking.istio.io/v1',
  kind: 'Sidecar',
  metadata: { name: 'default', namespace: 'team' },
  spec: {
    outboundTrafficPolicy: { mode: 'REGISTRY_ONLY' },
    egress: [{ hosts: ['./*', ...hosts] }],
  },
});

const routed = (route, ...objects) =>
  withConfig([experiment(), ...objects], { collector: { route } });
const afterQuit = (database) =>
  withConfig([experiment({ spec: STOPS }), database], { istio: { mode: 'wrap' } });

export const writingTo = (path, { mount, spec, ...fields } = {}) => [
  experiment({
    spec: { ...collector('File', { fileSystemPath: { kind: 'File', path } }), ...spec },
    container: {
      volumeMounts: mount && [{ name: 'shelf', mountPath: '/shelf', ...mount }],
      ...fields,
    },
    pod: { volumes: mount && [{ name: 'shelf', persistentVolumeClaim: { claimName: 'shelf' } }] },
  }),
];

export const REPORT_CASES = {
  'report-cannot-arrive': [
    [
      routed('direct', strictDatabase()),
      routed('auto', strictDatabase()),
      'Leave collector.route at auto',
    ],
    [afterQuit(strictDatabase()), afterQuit(strictDatabase('PERMISSIVE')), 'take plain text'],
    [
      routed('mesh', narrowSidecar()),
      routed('mesh', narrowSidecar('kubeflow/*')),
      'the hosts of the Sidecar',
    ],
  ],
  'metrics-file-shared': remedies(writingTo('/shelf/m.log', { mount: {} }), {
    subPathExpr: writingTo('/shelf/m.log', { mount: { subPathExpr: '$(KATIB_TRIAL_NAME)' } }),
    'a folder that has no mount': writingTo('/metrics/m.log', { mount: {} }),
  }),
  'metrics-mount-taken': [
    [
      writingTo('/shelf/m.log', { mount: {}, spec: STOPS }),
      writingTo('/m/m.log', { mount: {}, spec: STOPS }),
    ],
  ],
  'volume-hides-command': [
    { command: ['python', '/src/fit.py', COMMAND[2]] },
    { command: ['/src/bin/fit', COMMAND[2]] },
    { workingDir: '/src' },
  ].map((fields) => [writingTo('/src/m.log', fields), writingTo('/src/out/m.log', fields)]),
};
