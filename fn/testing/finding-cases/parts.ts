/** Short ways to write the inputs of the cases. */
import { render } from '../../index';
import {
  COMMAND,
  configMap,
  configText,
  deployment,
  experiment,
  job,
  katibWebhooks,
  namespace,
  operatorJob,
} from '../builders';
import { cli } from '../cli';
import { folderWith } from '../folders';
import { toYaml } from '../second-reader';

/** Builds one case for each way that a remedy offers. `ways` maps words of the remedy to an input that follows them. */
export const remedies = (drawing, ways) =>
  Object.entries(ways).map(([quote, remedied]) => [drawing, remedied, quote]);

/** An input that is a call of the library. */
export const rendered =
  (objects, spec = {}, options = {}) =>
  () =>
    render(toYaml(...objects), { config: configText(spec), ...options }).findings;

/** An input that is a command line, run in a folder of these files. The file `-` is its stdin. */
export const command =
  ({ '-': input = '', ...files }, ...args) =>
  () => {
    const { status, stdout, stderr } = cli(args, { cwd: folderWith(files), input });
    if (status === 2) throw new Error(stderr);
    const lines = (args[0] === 'check' ? stdout : stderr).matchAll(
      /: (?<severity>error|warning|info): (?<message>.*) \[(?<code>[\w-]+)\]$/gm,
    );
    return [...lines].map(({ groups }) => ({ ...groups }));
  };

export const spec = (fields) => [experiment({ spec: fields })];
export const template = (fields) => [experiment({ template: fields })];
export const container = (fields) => [experiment({ container: fields })];
export const annotated = (annotations, parts = {}) =>
  experiment({ metadata: { annotations }, ...parts });
export const collector = (kind, source = undefined) => ({
  metricsCollectorSpec: { collector: { kind }, source },
});
export const filtered = (filter) =>
  spec(collector('File', { filter: { metricsFormat: [filter] } }));
export const space = (parameterType, feasibleSpace) =>
  spec({ parameters: [{ name: 'lr', parameterType, feasibleSpace }] });
export const parameters = (...more) =>
  template({ trialParameters: [{ name: 'lr', reference: 'lr' }, ...more] });
export const withConfig = (objects, config) => ({ objects, config });

export const REFERENCE = {
  trialSpec: undefined,
  configMap: { configMapName: 'templates', configMapNamespace: 'kubeflow', templatePath: 'job' },
};
export const templates = (name = 'templates', metadata = {}) =>
  configMap(name, { job: toYaml(job()) }, metadata);
export const LABELLED = { labels: { 'katib.kubeflow.org/component': 'trial-templates' } };
export const STOPS = { earlyStopping: { algorithmName: 'medianstop' } };
export const WRAP = { istio: { mode: 'wrap' } };
export const WEBHOOK = { collector: { mode: 'webhook' } };
export const NO_COMMAND = { command: undefined, args: COMMAND.slice(2) };
export const pytorch = (roles) =>
  template({ trialSpec: operatorJob('PyTorchJob', 'pytorchReplicaSpecs', roles) });
export const TRAIN_JOB = {
  apiVersion: 'trainer.kubeflow.org/v1alpha1',
  kind: 'TrainJob',
  spec: { trainer: { command: COMMAND } },
};
export const controller = (tag) =>
  deployment(
    'katib-controller',
    'kubeflow',
    { 'katib.kubeflow.org/component': 'controller' },
    `katib:${tag}`,
  );
export const istiod = (tag) =>
  deployment(
    `istiod-${tag.replaceAll('.', '-')}`,
    'istio-system',
    { app: 'istiod' },
    `pilot:${tag}`,
  );
export const crd = (name, properties) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name },
  spec: { versions: [{ schema: { openAPIV3Schema: { properties } } }] },
});
export const pytorchCrd = (properties) =>
  crd('pytorchjobs.kubeflow.org', { initContainers: { items: { properties } } });
export const trainerCrd = (field) =>
  crd('trainjobs.trainer.kubeflow.org', { runtimeRef: {}, [field]: {} });
export const policy = (inNamespace, fields) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'p', namespace: inNamespace },
  spec: { podSelector: {}, ...fields },
});
export const PROFILES_ONLY = policy('kubeflow', {
  ingress: [
    {
      from: [
        { namespaceSelector: { matchLabels: { 'app.kubernetes.io/part-of': 'kubeflow-profile' } } },
      ],
    },
  ],
});
export const PROFILE = {
  apiVersion: 'kubeflow.org/v1',
  kind: 'Profile',
  metadata: { name: 'team' },
};
export const egress = (port) => [
  experiment(),
  policy('team', { policyTypes: ['Egress'], egress: [{ ports: [{ port }] }] }),
];
export const inKubeflow = (labels) => [
  experiment({ metadata: { namespace: 'kubeflow' } }),
  namespace('kubeflow', labels),
];
export const bundle = (text) => [
  katibWebhooks({ clientConfig: { caBundle: Buffer.from(text).toString('base64') } }),
];
export const EXTRA = { sidecars: { add: [{ name: 'extra', image: 'a' }] } };
