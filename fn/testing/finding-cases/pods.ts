import { preview } from '../../index';
import { configMap, experiment, job, katibConfig, namespace } from '../builders';
import { toYaml } from '../second-reader';
import {
  container,
  controller,
  policy,
  remedies,
  space,
  STOPS,
  template,
  WEBHOOK,
  withConfig,
  WRAP,
} from './parts';

export const enforcing = (level) =>
  namespace('team', { 'pod-security.kubernetes.io/enforce': level });
export const CONFINED = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  runAsNonRoot: true,
  seccompProfile: { type: 'RuntimeDefault' },
};
export const inTeam = (kind, spec) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'a', namespace: 'team' },
  spec,
});
export const limitRange = (bounds, type = 'Container') =>
  inTeam('LimitRange', { limits: [{ type, ...bounds }] });
const withVault = (annotations) => [
  experiment({
    podMetadata: { annotations: { 'vault.hashicorp.com/agent-inject': 'true', ...annotations } },
  }),
];
export const injector = (enabled) =>
  configMap('istio-sidecar-injector', { values: JSON.stringify({ pilot: { cni: { enabled } } }) });
export const vaultFirst = (annotations = {}) =>
  withVault({
    'vault.hashicorp.com/agent-pre-populate-only': 'true',
    'vault.hashicorp.com/agent-init-first': 'true',
    ...annotations,
  })[0];
const underCni = (annotations) => [vaultFirst(annotations), injector(true)];
const reading = (name) => [
  ...container({ envFrom: [{ configMapRef: { name } }] }),
  configMap('data-b5f8g2h6kt', {}, { namespace: 'team' }),
];
const LOCAL = { 'config.kubernetes.io/local-config': 'true' };
const MIRRORED = container({ image: 'mirror.example/trainer:1' });
const MIRRORED_COLLECTOR = 'mirror.example/collector:1';
const MIRRORED_CONFIG = katibConfig({
  metricsCollectors: [{ kind: 'StdOut', image: MIRRORED_COLLECTOR }],
});
const fetching = (securityContext = undefined) => [
  experiment({ pod: { initContainers: [{ name: 'fetch', image: 'a:1', securityContext }] } }),
];
const restarting = (restartPolicy, backoffLimit) => [
  experiment({
    pod: { restartPolicy, initContainers: [{ name: 'fetch', image: 'a:1' }] },
    jobSpec: { backoffLimit },
    spec: STOPS,
  }),
];
const QUOTA = inTeam('ResourceQuota', { hard: { 'limits.memory': '8Gi' } });
const labelled = (labels) =>
  template({
    trialParameters: [
      { name: 'lr', reference: 'lr' },
      { name: 'run', reference: '${trialSpec.Labels[run]}' },
    ],
    trialSpec: {
      ...job({ container: { args: ['${trialParameters.run}'] } }),
      metadata: { labels },
    },
  });
const previewed = (params) => () => preview(toYaml(experiment()), { params }).findings;
const ingress = (inNamespace, rule) => [
  experiment(),
  controller('v0.19.0'),
  policy(inNamespace, { ingress: [rule] }),
];
const NEIGHBOURS = { from: [{ podSelector: {} }] };

export const POD_CASES = {
  'trial-cannot-be-made': [
    [labelled({ other: 'a' }), labelled({ run: 'a' })],
    ['["a"]', "['a']"].map((choice) => space('categorical', { list: ['plain', choice] })),
  ],
  'pod-cannot-start': [
    ['always', 'Always'].map((imagePullPolicy) => container({ imagePullPolicy })),
    ['metrics-volume', 'data'].map((name) =>
      withConfig([experiment({ pod: { volumes: [{ name, emptyDir: {} }] } })], WEBHOOK),
    ),
    ['2Gi', '1024Mi'].map((memory) =>
      container({ resources: { requests: { memory }, limits: { memory: '1Gi' } } }),
    ),
  ],
  'pod-security-refused': [
    [undefined, CONFINED].map((securityContext) => [
      ...container({ securityContext }),
      enforcing('restricted'),
    ]),
  ],
  'quota-refused': [
    ...remedies([experiment(), QUOTA], {
      'Set resources that fit': [...container({ resources: { limits: { memory: '1Gi' } } }), QUOTA],
      'a LimitRange': [experiment(), QUOTA, limitRange({ default: { memory: '1Gi' } })],
    }),
    ['50m', '1'].map((cpu) => [
      ...container({ resources: { requests: { cpu } } }),
      limitRange({ min: { cpu: '100m' } }),
    ]),
  ],
  'helper-never-ends': [
    [withVault({}), withVault({ 'vault.hashicorp.com/agent-pre-populate-only': 'true' })],
  ],
  'starts-before-proxy': remedies(withConfig(fetching(), WRAP), {
    'istio.mode native': fetching(),
    "the proxy's user": withConfig(fetching({ runAsUser: 1337 }), WRAP),
  }),
  'helper-starts-first': remedies(underCni({}), {
    'Remove that annotation': underCni({ 'vault.hashicorp.com/agent-init-first': undefined }),
    'add the port': underCni({ 'traffic.sidecar.istio.io/excludeOutboundPorts': '8200' }),
    'agent-run-as-user': underCni({ 'vault.hashicorp.com/agent-run-as-user': '1337' }),
  }),
  'pod-reference-stale': remedies(reading('data'), {
    'the final name': reading('data-b5f8g2h6kt'),
    'with --context': [
      ...reading('data'),
      configMap('data', {}, { namespace: 'team', annotations: LOCAL }),
    ],
  }),
  'collector-image-public': remedies(MIRRORED, {
    'its katib-config': [
      ...MIRRORED,
      { ...MIRRORED_CONFIG, metadata: { ...MIRRORED_CONFIG.metadata, annotations: LOCAL } },
    ],
    'collector.registry': withConfig(MIRRORED, { collector: { registry: 'mirror.example' } }),
    'collector.images': withConfig(MIRRORED, {
      collector: { images: { StdOut: MIRRORED_COLLECTOR } },
    }),
  }),
  'proxy-restart-fails-job': remedies(restarting('OnFailure', 1), {
    admissionPolicy: withConfig(restarting('OnFailure', 1), { admissionPolicy: 'v1' }),
    'restartPolicy Never': restarting('Never', 1),
    'raise the backoffLimit': restarting('OnFailure', 2),
  }),
  'webhook-unreachable': [
    [ingress('kubeflow', NEIGHBOURS), ingress('kubeflow', { ports: [{ port: 8443 }] })],
  ],
  'suggestion-blocked': [
    [ingress('team', NEIGHBOURS), ingress('team', { from: [{ namespaceSelector: {} }] })],
  ],
  'version-too-old': [
    ['v0.16.0', 'v0.17.0'].map((tag) => withConfig([experiment(), controller(tag)], WEBHOOK)),
  ],
  'setting-has-no-target': [
    ['mirror/collector:1', 'collector:1'].map((StdOut) =>
      withConfig(
        [
          experiment(),
          katibConfig({ metricsCollectors: [{ kind: 'StdOut', image: 'collector:1' }] }),
        ],
        {
          collector: { mode: 'webhook', images: { StdOut } },
        },
      ),
    ),
  ],
  'preview-impossible': [[previewed({ rate: 1 }), previewed({ lr: 1 })]],
};
